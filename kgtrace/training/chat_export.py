"""Kept traces as chat JSON Lines, for other trainers."""

import json
from collections import Counter
from pathlib import Path

from kgtrace.agents.student import STUDENT_PROMPT_VERSION
from kgtrace.errors import InputError
from kgtrace.files.writing import drafting, write_text
from kgtrace.llm.interface import as_plain_chat
from kgtrace.schema import Style
from kgtrace.training.examples import rationales_of, views_of
from kgtrace.training.teaching import Teaching

CHAT_FORMAT = 1


def export_chats(teaching: Teaching, style: Style, out: Path) -> dict[str, int]:
    """Every kept trace of a training patient, unbalanced and at full length. It gives the counts."""
    counts: Counter[str] = Counter()
    rationales = list(
        rationales_of(list(views_of(teaching, teaching.training, style, lambda view: view, counts)), counts)
    )
    if not rationales:
        raise InputError(f"{teaching.run} has no kept trace to export. `kgtrace show {teaching.run}` says why.")
    chats = (
        {
            "messages": [
                *as_plain_chat(example.view.prompt(example.is_high)),
                {"role": "assistant", "content": example.reply},
            ],
            "format": CHAT_FORMAT,
            "prompt_version": STUDENT_PROMPT_VERSION,
            "target": example.trace.target,
            "hinted": example.trace.hinted,
        }
        for example in rationales
    )
    with drafting(out) as draft:
        write_text(draft, (json.dumps(chat, ensure_ascii=False) + "\n" for chat in chats))
    return {"rationales": len(rationales), **+counts}
