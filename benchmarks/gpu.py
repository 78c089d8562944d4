"""Every check that needs a GPU, ending with a table for docs/benchmarks.md. It uses the demo's synthetic patients.

Usage: make gpu [ARGS="BASE VISITS"]. With --cpu it runs without a GPU, to show that the command itself works.
Tokens are counted as the examples have them, so a start that a tree computes once counts for each of its examples.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch
from datasets import Dataset
from peft import LoraConfig
from trl import SFTConfig, SFTTrainer

import kgtrace
from kgtrace.agents.student.reader import Reader
from kgtrace.agents.student.reply import ANSWERS
from kgtrace.api.demo.inputs import demo_patients
from kgtrace.llm.interface import as_plain_chat
from kgtrace.training.base import find_base, uses_bfloat16
from kgtrace.training.examples import make_examples
from kgtrace.training.packing import Speller, pack
from kgtrace.training.recipe import Recipe
from kgtrace.training.teaching import read_teaching
from kgtrace.training.trainer import make_trainer

BASE, VISITS = "HuggingFaceTB/SmolLM2-360M-Instruct", 400


def one_epoch(run: Path, base_name: str, visits: int, plain: bool) -> tuple[float, float]:
    """Tokens a second, and peak gigabytes. Both take as many examples a step."""
    recipe, teaching = Recipe(base=base_name, epochs=1), read_teaching(run, visits, 1, 0)
    base = find_base(base_name, recipe.method)
    reader = Reader(base.tokenizer.backend_tokenizer, recipe.max_length)
    examples = make_examples(teaching, recipe, teaching.usual_style, reader.fitted, bool)
    lessons = Speller(base.tokenizer, reader.plain).training(examples)
    rows, on_gpu = pack(lessons, recipe.max_length), torch.cuda.is_available()
    with tempfile.TemporaryDirectory() as work:
        if plain:
            chats = [(a.view.prompt(), ANSWERS[a.yes > 0.5]) for a in examples.answers]
            chats += [(r.view.prompt(r.is_high), r.reply) for r in examples.rationales]
            data = [{"prompt": as_plain_chat(p), "completion": [{"role": "assistant", "content": c}]} for p, c in chats]
            settings = SFTConfig(
                work,
                num_train_epochs=1,
                per_device_train_batch_size=round(len(data) / len(rows)),
                bf16=uses_bfloat16(),
                use_cpu=not on_gpu,
                activation_checkpointing=on_gpu,
                max_length=None,
                save_strategy="no",
                report_to="none",
            )
            adapter = LoraConfig(r=recipe.rank, target_modules="all-linear", task_type="CAUSAL_LM")
            trainer = SFTTrainer(
                base.load("lora"), settings, train_dataset=Dataset.from_list(data), peft_config=adapter
            )
        else:
            trainer = make_trainer(base, recipe, rows, Path(work))
        seconds = trainer.train().metrics["train_runtime"]
    peak = torch.cuda.max_memory_allocated() if on_gpu else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return sum(len(lesson.tokens) for visit in lessons for lesson in visit) / seconds, peak / 1e9


def rows(work: Path, base: str, visits: int) -> Iterator[tuple[str, str]]:
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q", "-m", "gpu"], capture_output=True, text=True)
    print(tests.stdout * bool(tests.returncode), end="")
    yield "The tests that need a GPU", tests.stdout.strip().splitlines()[-1]
    patients, sizes = demo_patients(), {"train_size": visits, "validation_size": visits, "test_size": 0}
    kgtrace.fit(patients, None, work / "risk", targets="heart-failure,chronic-kidney-disease,pneumonia")
    kgtrace.trace(patients, None, "none", work / "teacher", risk=work / "risk", **sizes)
    for name, is_plain in (("kgtrace", False), ("plain TRL", True)):
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            speed, peak = apart.submit(one_epoch, work / "teacher", base, visits, is_plain).result()
        yield f"Training with {name}", f"{speed:,.0f} tokens a second, {peak:.1f} GB"
    card = kgtrace.distill(work / "teacher", work / "student", base=base, epochs=1, checks=1)
    yield "`kgtrace distill`, one epoch", f"{card.training_seconds:.0f} s. {card.against_base}"
    for name, score_only in (("Scoring", True), ("Tracing", False)):
        began, options = time.monotonic(), {"split": "test", "test_size": visits // 4, "concurrency": 64}
        done = kgtrace.trace(patients, None, f"hf/{work / 'student'}", work / name, score_only=score_only, **options)
        verified = "" if score_only else f", {done.verified} verified"
        yield f"{name} with that student", f"{done.cases} cases in {time.monotonic() - began:.0f} s{verified}"


if __name__ == "__main__":
    base, visits = ([word for word in sys.argv[1:] if word != "--cpu"] + [None, None])[:2]
    if not (torch.cuda.is_available() or "--cpu" in sys.argv):
        sys.exit("There is no GPU.")
    with tempfile.TemporaryDirectory() as folder:
        found = list(rows(Path(folder), base or BASE, int(visits or VISITS)))
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "a CPU"
    print(f"\n| {base or BASE} on {device}, torch {torch.__version__} | Result |\n|---|---|")
    print("\n".join(f"| {name} | {result} |" for name, result in found))
    sys.exit("failed" in found[0][1] or "error" in found[0][1])
