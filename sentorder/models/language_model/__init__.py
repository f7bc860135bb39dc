"""The frozen causal language model under the verifier `lm`."""
