"""From codes to evidence: the linker, path ranking, sentences and the verifier."""
