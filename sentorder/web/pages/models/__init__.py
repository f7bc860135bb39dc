"""/models: retrain on the corrections, compare, promote and roll back."""
