"""A large model's traces of new onset, through batch mode, from its stored replies.

`replies.jsonl.gz` is model-written (by Claude), from the requests alone. A reply is stored by a hash of its case's
text and by its turn, so it holds while the evidence is worded as it was, whatever the instructions are.
"""

import gzip
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import kgtrace
from benchmarks.measure import DATA
from kgtrace.files.cache import text_digest
from kgtrace.runs.summary import RunSummary

HERE = Path(__file__).parent
MODEL, PATIENTS, TARGETS = "openai/claude", DATA / "ehr/meps-years/conditions.csv.gz", HERE / "targets.yaml"
CASES: dict[str, Any] = {"targets": TARGETS, "new_onset": True}
TRAINING = {"split": "train", "train_size": 900, "oversample": 0.35}
VALIDATION = {"split": "validation", "validation_size": 250, "oversample": 0.35}
TEST = {"split": "test", "test_size": 600, "oversample": 0.35}
RUNS = {
    "training": TRAINING,
    "validation": VALIDATION,
    "test": TEST,
    "training-without-graph": TRAINING | {"without_graph": True},
}
Replies = Mapping[tuple[str, int], str]


def stored_replies() -> Replies:
    with gzip.open(HERE / "replies.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {(row["case"], row["turn"]): row["reply"] for row in map(json.loads, lines)}


def place_of(request: dict[str, Any]) -> tuple[str, int]:
    messages = request["body"]["messages"]
    case = messages[1]["content"].partition("\nReply with JSON alone")[0]
    return text_digest(case)[:12], sum(message["role"] == "assistant" for message in messages)


def requests_in(summary: RunSummary) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for file in summary.requests for line in file.read_text("utf-8").splitlines())


def reply_to(request: dict[str, Any], replies: Replies, repairs: bool) -> str | None:
    """A draft for which no repair is stored, or none is wanted, is given again as it was."""
    *_, draft, last = request["body"]["messages"]
    stored = replies.get(place_of(request))
    return (repairs and stored) or draft["content"] if last["content"].startswith("The check found") else stored


def replay(
    out: Path, replies: Replies, patients: Any, graph: Any = None, repairs: bool = True, **options: Any
) -> RunSummary:
    """Round after round, until no stored reply is of use. The evidence is chosen by rank, as with no model."""
    evidence, batch = out.with_name(f"{out.name}-no-model"), out.with_name(f"{out.name}-batch")
    kgtrace.trace(patients, graph, "none", evidence, **{k: v for k, v in options.items() if k != "calibration"})
    answered: set[str] = set()
    while True:
        summary = kgtrace.trace(patients, graph, MODEL, out, batch=batch, evidence=evidence, **options)
        asked = {r["custom_id"]: reply_to(r, replies, repairs) for r in requests_in(summary)}
        due = {key: reply for key, reply in asked.items() if reply and key not in answered}
        answered.update(due)
        if not due:
            return summary
        with (batch / "replies.jsonl").open("a", encoding="utf-8") as file:
            for key, reply in due.items():
                choice = {"finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
                response = {"status_code": 200, "body": {"choices": [choice]}}
                file.write(json.dumps({"custom_id": key, "response": response}) + "\n")
