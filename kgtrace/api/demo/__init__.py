"""The demo: a synthetic cohort, and a short run over it with the atlas."""

# The name, in the demo alone, of the student that ships with kgtrace.
DEMO_MODEL = "student"
