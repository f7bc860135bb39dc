"""Recipes for the shipped models, the fits of their calibration, and the benchmarks behind each published figure."""
