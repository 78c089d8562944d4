# The base, the size and the use of kept traces alone are those of Wang et al. The other values are ours.
# Trace with --protocol paper. The base is gated: accept its terms, and run `hf auth login`.
base: google/gemma-7b-it
train-size: 400
examples: kept
teacher-weight: 0
epochs: 3
visits-per-step: 2
max-length: 4096
