"""Labelled sentences in files: SpERT JSON and BRAT."""
