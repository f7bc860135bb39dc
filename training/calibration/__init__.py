"""Fits on `valid`. `training.refit` runs them all."""
