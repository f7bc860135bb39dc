"""An objective for each model: its examples and its loss."""
