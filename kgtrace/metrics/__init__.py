"""Scores of predictions, with intervals from resampling patients."""
