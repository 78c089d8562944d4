"""What Inspect loads through the entry point."""

from kgtrace.evals.tasks.chat import chat
from kgtrace.evals.tasks.entity_linking import entity_linking
from kgtrace.evals.tasks.extraction import extraction
from kgtrace.evals.tasks.prediction import cardiovascular_onset, next_visit

__all__ = ["cardiovascular_onset", "chat", "entity_linking", "extraction", "next_visit"]
