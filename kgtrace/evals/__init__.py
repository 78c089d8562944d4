"""Inspect tasks and scorers, the quality of explanations, and the benchmark table."""
