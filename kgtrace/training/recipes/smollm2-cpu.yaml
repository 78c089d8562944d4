# For a machine without a GPU.
base: HuggingFaceTB/SmolLM2-135M-Instruct
train-size: 1000
validation-size: 200
epochs: 1
checks: 2
