# For a few hundred traces of a large model, with --answers. It is the student that docs/benchmarks.md scores.
base: HuggingFaceTB/SmolLM2-135M-Instruct
epochs: 1
repeats: 4
checks: 1
# A risk model gives the answers. It has seen these labels and more, so they would add only noise.
teacher_weight: 1
