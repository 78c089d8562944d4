"""A student: what it reads, what it writes, and the folder that holds it. Training and serving share these."""

# Raise this with any change to what a student reads or writes. Its weights fit one version alone, so each is kept.
STUDENT_PROMPT_VERSION = 2
