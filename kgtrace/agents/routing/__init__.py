"""Understands a question without a language model. It answers only where it has accounted for every part."""
