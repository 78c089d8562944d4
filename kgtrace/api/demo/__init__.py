"""The demo: a synthetic cohort, and a short run over it with the atlas."""

# The smallest model whose traces made sense.
DEMO_MODEL = "hf/HuggingFaceTB/SmolLM2-1.7B-Instruct"
