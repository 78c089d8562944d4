"""Checks what a model's own sentences say against the evidence that they cite.

The checks are patterns over the things that a sentence names. They err on the side of letting a paraphrase pass.
"""
