"""What a tool gives and what the chat answers: lines, each with the citations that it rests on."""

import re
from collections.abc import Collection
from typing import Literal

from pydantic import JsonValue, computed_field

from kgtrace.errors import KgtraceError
from kgtrace.schema import Coding, Edge, Frozen, Node

CHAT_FORMAT = 1
Outcome = Literal["answered", "asked", "declined", "failed"]
_CITES = re.compile(r"\s*[\[(]([A-Z]\d+(?:\s*[,;]\s*[A-Z]\d+)*)[\])]")
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S))+[.!?]?(?:\s*\[[A-Z\d,; ]+\])*")


class Factor(Frozen):
    name: str
    odds_ratio: float


class Citation(Frozen):
    """A code (C), a disease that is not coded (A), a path (P) or a risk (R).

    `nodes` are a code's own, a path's in order, or the disease's. A risk's `factors` multiply to its odds.
    """

    id: str = ""
    kind: Literal["code", "absent", "path", "risk"]
    label: str
    text: str
    source: str
    patient: str | None = None
    system: Coding | None = None
    code: str | None = None
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    risk: float | None = None
    factors: tuple[Factor, ...] = ()


class Line(Frozen):
    text: str
    cites: tuple[str, ...] = ()
    bullet: bool = False

    def __str__(self) -> str:
        return f"{'- ' * self.bullet}{self.text}{''.join(f' [{cite}]' for cite in self.cites)}"


class Made(Frozen):
    """A tool call, with what it gave or why it could not."""

    tool: str
    arguments: dict[str, JsonValue]
    lines: tuple[Line, ...] = ()
    error: str | None = None


class Answer(Frozen):
    """`author` is `template` where the lines are the tools' own. `options` are replies to a question back.

    The first line says how the question was read. `tools_by` says who chose the calls.
    """

    format: int = CHAT_FORMAT
    question: str
    outcome: Outcome
    author: Literal["model", "template"] = "template"
    tools_by: Literal["model", "router"] = "router"
    patient: str | None = None
    disease: str | None = None
    lines: tuple[Line, ...]
    options: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    tool_calls: tuple[Made, ...] = ()
    citations: tuple[Citation, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return "\n".join(map(str, self.lines))


class UnclearError(KgtraceError):
    """A name that could mean several things, or none. The chat asks back."""

    def __init__(self, question: str, phrase: str, options: tuple[str, ...] = ()) -> None:
        super().__init__(question)
        self.phrase, self.options = phrase, options


def read_lines(text: str, known: Collection[str]) -> tuple[Line, ...]:
    """A model's text as a line a sentence. What stands in round brackets is a citation only if it is a known one."""
    lines = []
    for sentence in (found[0].strip() for row in text.splitlines() for found in _SENTENCE.finditer(row)):
        cites: list[str] = []

        def taken(match: re.Match[str], cites: list[str] = cites) -> str:
            ids = re.findall(r"[A-Z]\d+", match[1])
            if match[0].endswith(")") and not set(ids) <= set(known):
                return match[0]
            cites += ids
            return ""

        words = _CITES.sub(taken, sentence)
        bare = re.sub(r"^[-*\u2022] +", "", words)
        if bare.strip(" ."):
            lines.append(Line(text=bare, cites=tuple(dict.fromkeys(cites)), bullet=bare != words))
    return tuple(lines)
