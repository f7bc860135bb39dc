"""The neural models, their backbones and their weight files."""
