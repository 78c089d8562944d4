"""A language model's reading of a study's population, for the facts that the rules did not find."""

import re
from pathlib import Path

from kgtrace.errors import CallError
from kgtrace.evidence.studies import POPULATION
from kgtrace.literature.papers.paper import Paper
from kgtrace.literature.population.baseline import is_review
from kgtrace.literature.population.facts import Population, abstract_of
from kgtrace.literature.sentences import key_of
from kgtrace.llm.interface import Message, Model, object_schema
from kgtrace.llm.prompts import render

_MOST_ROWS, _LONGEST_ABSTRACT = 40, 3000


async def completed(population: Population, paper: Paper, model: Model) -> Population:
    wanted = [name for name in POPULATION if name not in population.facts]
    if not wanted or is_review(paper):
        return population
    table = next((table for table in paper.tables if table.id == population.table), None)
    lines = [table.caption, *(" | ".join(row) for row in table.rows[:_MOST_ROWS])] if table else []
    abstract = abstract_of(paper)[:_LONGEST_ABSTRACT]
    messages = render(Path(__file__).with_name("population.jinja"), abstract=abstract, lines=lines, wanted=wanted)
    schema = object_schema(**{name: {"type": "string", "maxLength": 120} for name in wanted})
    for again in ([], [Message(role="user", content="Reply with the JSON alone.")]):
        try:
            answer = (await model.write([*messages, *again], schema, max_tokens=300)).answer
        except CallError:
            continue
        found = {name: value for name in wanted if is_grounded(name, value := answer[name].strip(), [abstract, *lines])}
        sources = population.sources | dict.fromkeys(found, "model")
        return Population(table=population.table, facts=population.facts | found, sources=sources)
    return population


def is_grounded(name: str, value: str, sources: list[str]) -> bool:
    """Word for word in the abstract, or in one row of the table."""
    key = key_of(value)
    is_unknown = re.fullmatch(r"unknown|none|n / ?a|na|not \w+|no|-|", key)
    is_quoted = any(re.search(rf"(?<!\d \. )(?<!\S){re.escape(key)}(?!\S)(?! \. \d)", key_of(s)) for s in sources)
    return is_quoted and not is_unknown and (name != "sample_size" or value.replace(",", "").isdecimal())
