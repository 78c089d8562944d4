"""Prompts are template files. A line such as `### user` starts a turn."""

import json
import re
from functools import cache
from pathlib import Path

import jinja2

from kgtrace.llm.interface import Call, Message

_TURN = re.compile(r"^### (system|user|assistant|call|tool)\n", re.MULTILINE)


def _one_line(value: object) -> str:
    """Text from a record or a graph cannot start a line, so it can never start a turn."""
    return " ".join(str(value).split())


@cache
def _template(file: Path) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(file.parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_one_line,
    )
    return environment.get_template(file.name)


def render(file: Path, **values: object) -> list[Message]:
    parts = _TURN.split(_template(file).render(**values))
    return [
        Message(role="assistant", call=Call(**json.loads(text)))
        if role == "call"
        else Message(role=role, content=text.strip())
        for role, text in zip(parts[1::2], parts[2::2], strict=True)
    ]
