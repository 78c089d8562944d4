# An open model that needs no login, for one GPU.
base: Qwen/Qwen3-4B-Instruct-2507
train-size: 1000
epochs: 2
visits-per-step: 2
max-length: 4096
