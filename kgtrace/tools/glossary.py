"""The tool that says what a term means, from the manual's glossary."""

import re
from functools import cache
from pathlib import Path

from pydantic import Field

from kgtrace.errors import InputError, did_you_mean
from kgtrace.evidence.answers import Line
from kgtrace.tools.concepts import spelling
from kgtrace.tools.state import ToolState
from kgtrace.tools.tool import Arguments, Result, Words, tool

_ENTRY = re.compile(r"^- \*\*(?P<term>.+?)\*\*(?: \((?P<others>.+?)\))?: (?P<meaning>.+(?:\n  .+)*)", re.MULTILINE)


class DefineArguments(Arguments):
    term: Words = Field(description="Such as base rate, AUROC or new onset.")


@cache
def glossary() -> dict[str, str]:
    """Each entry, by each of its names."""
    entries = _ENTRY.finditer(Path(__file__).with_suffix(".md").read_text("utf-8"))
    return {
        spelling(name): f"{entry['term']}: {' '.join(entry['meaning'].split())}"
        for entry in entries
        for name in (entry["term"], *filter(None, (entry["others"] or "").split(", ")))
    }


@tool("Reading the glossary")
async def define(state: ToolState, asked: DefineArguments) -> Result:
    """What a term in kgtrace's answers means."""
    if (entry := glossary().get(spelling(asked.term))) is None:
        raise InputError(f'The glossary has no "{asked.term}".{did_you_mean(spelling(asked.term), glossary())}')
    return Result(lines=[Line(text=entry)])
