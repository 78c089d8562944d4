"""The agent, and its two tasks: a case's trace and a chat answer."""

from pathlib import Path

PROMPTS = Path(__file__).with_name("prompts")
# Raise this with any change to what a model reads: a run refuses to mix two versions.
PROMPT_VERSION = 4
# That of a run which reads none of these prompts, so that no change to them keeps it from resuming.
UNPROMPTED = 1
