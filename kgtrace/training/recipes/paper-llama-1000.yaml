# The base, the size and the use of kept traces alone are those of Wang et al. The other values are ours.
# Trace with --protocol paper. The base is gated: accept its terms, and run `hf auth login`.
base: meta-llama/Llama-3.1-8B-Instruct
train-size: 1000
examples: kept
teacher-weight: 0
epochs: 3
visits-per-step: 2
max-length: 4096
