import asyncio
import json
import re
import zipfile
from pathlib import Path

import polars as pl
import pytest

import kgtrace
from kgtrace.evals.comparisons import DIMENSIONS, explanation_text
from kgtrace.evals.judge import judge_pairs
from kgtrace.evals.outcomes import score_traces
from kgtrace.evals.quality import quality_of
from kgtrace.llm.interface import Probability
from kgtrace.schema import Problem
from tests.support.atlas import without_atlas
from tests.support.command import run
from tests.support.files import write_csv


@pytest.fixture(scope="module")
def runs(tmp_path_factory, synthetic, starter, risk_folder):
    folder = tmp_path_factory.mktemp("runs")
    options = {"targets": "chronic-kidney-disease", "limit": 30}
    kgtrace.trace(synthetic, starter, "none", folder / "by-risk", risk=risk_folder, **options)
    with without_atlas():
        kgtrace.trace(synthetic, starter, "none", folder / "by-rule", **options)
    return folder / "by-risk", folder / "by-rule"


def test_quality_falls_with_each_kind_of_fault(runs):
    trace = next(
        trace for trace in kgtrace.read_traces(runs[1]) if len(trace.paths) == 1 and trace.paths[0].score > 0.3
    )
    assert quality_of(trace) == {"valid_citations": 1, "unsupported_claims": 0, "steps_agree": 1, "coverage": 1}
    problems = [
        Problem(kind=kind, detail="")
        for kind in ("unknown-citation", "condition-not-in-record", "verdict-contradicted")
    ]
    worse = trace.model_copy(update={"steps": trace.steps[:1], "problems": problems})
    assert quality_of(worse) == {"valid_citations": 0, "unsupported_claims": 1, "steps_agree": 0, "coverage": 0.5}


def test_a_hinted_retry_is_scored_as_the_mistake_that_it_replaced(runs):
    traces = kgtrace.read_traces(runs[1])
    mended = [
        t
        if t.verdict == t.label
        else t.model_copy(update={"hinted": True, "verdict": t.label, "unhinted_verdict": t.verdict})
        for t in traces
    ]
    assert score_traces(mended).hinted_left_out > 0
    assert score_traces(mended).predictions == score_traces(traces).predictions


class Judge:
    def __init__(self, chance):
        self.chance, self.asked = chance, []

    async def start(self):
        pass

    close = start

    async def probability(self, messages):
        self.asked.append(messages[-1].content)
        first, second = re.findall(r"Explanation \d:\n(.*)", messages[-1].content)
        return Probability(value=self.chance(first, second), source="logprobs")


def test_a_judge_that_likes_the_first_place_shows_as_useless_and_a_sound_one_does_not(runs):
    pairs = list(zip(*map(kgtrace.read_traces, runs), strict=True))
    biased = asyncio.run(judge_pairs(Judge(lambda first, second: 0.9), pairs))
    assert ({biased.figures[name].value for name in DIMENSIONS}, biased.useless_in) == ({0.5}, list(DIMENSIONS))
    sound = {" ".join(explanation_text(trace).split()) for trace, _ in pairs}
    judge = Judge(lambda first, second: 0.9 if first in sound else 0.6)
    judged = asyncio.run(judge_pairs(judge, pairs))
    assert ({judged.figures[name].value for name in DIMENSIONS}, judged.useless_in) == ({1}, [])
    assert not any(word in text for text in judge.asked for word in ("synthetic-", "Outcome", "by-r"))
    assert asyncio.run(judge_pairs(Judge(lambda *_: None), pairs)).figures["unanswered"].value == 1


@pytest.fixture
def items(runs):
    """Each item's name, and the place of the risk model's explanation."""
    assert run("rate", "export", *runs, "--out", "book.xlsx", "--limit", 10).code == 0
    sheet = pl.read_excel("book.xlsx", read_options={"header_row": 1}, infer_schema_length=0)
    return {item: 1 if "fitted risk" in text else 2 for item, text in sheet["Item", "Explanation 1"].iter_rows()}


def filled(name, answers):
    return write_csv(
        name, [["Item", *DIMENSIONS.values()], *([item, answer, "tie", ""] for item, answer in answers.items())]
    )


def test_the_workbook_is_blind_and_balanced(items):
    assert sorted(items.values()) == [1] * 5 + [2] * 5
    with zipfile.ZipFile("book.xlsx") as book:
        text = b"".join(map(book.read, book.namelist())).decode()
    assert not any(word in text for word in ("synthetic-", "by-risk", "by-rule", "<f>"))


def test_ratings_are_unblinded_and_kappa_is_cohens(items):
    names = list(items)
    one = {item: place if item in names[:6] else 3 - place for item, place in items.items()}
    two = {item: place if item in names[:4] else 3 - place for item, place in items.items()}
    result = run(
        "rate", "import", filled("a.csv", one), filled("b.csv", two), "book.xlsx", "--key", "book.key.json", "--json"
    )
    clarity, coverage, soundness = json.loads(result.out)["dimensions"].values()
    assert (clarity["counts"], clarity["unrated"]) == ({"first": 10, "second": 10, "tie": 0}, 10)
    assert clarity["kappa"] == pytest.approx((0.8 - 0.48) / (1 - 0.48))
    assert (coverage["prefers_first"]["value"], coverage["kappa"], soundness["prefers_first"]) == (0.5, None, None)


def test_a_wrong_rating_or_key_is_named_and_no_workbook_is_overwritten(items, runs):
    for answers, message in (
        ({next(iter(items)): "3"}, "row 2: '3' is no rating"),
        ({"item-0-1": 1}, "the key has no item"),
    ):
        assert message in run("rate", "import", filled("a.csv", answers), "--key", "book.key.json").err
    before = Path("book.xlsx").read_bytes()
    assert (run("rate", "export", *runs, "--out", "book.xlsx").code, Path("book.xlsx").read_bytes()) == (2, before)
