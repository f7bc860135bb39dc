"""Recipes, samplers, objectives and the one training loop."""
