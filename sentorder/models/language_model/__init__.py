"""The frozen causal language model under the default verifier."""
