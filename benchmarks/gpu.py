"""Training on a GPU: tokens a second and peak memory, beside a plain TRL run on the same examples.

Usage: python -m benchmarks.training RUN BASE [VISITS] [--cpu]. Without a GPU it skips, unless --cpu is given.
Tokens are counted as the examples have them, so a start that a tree computes once counts for each of its examples.
"""

import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch
from datasets import Dataset
from peft import LoraConfig
from trl import SFTConfig, SFTTrainer

from benchmarks.measure import report
from kgtrace.agents.student.reader import Reader
from kgtrace.agents.student.reply import ANSWERS
from kgtrace.llm.interface import as_plain_chat
from kgtrace.training.base import find_base, uses_bfloat16
from kgtrace.training.examples import make_examples
from kgtrace.training.packing import Speller, pack
from kgtrace.training.recipe import Recipe
from kgtrace.training.teaching import read_teaching
from kgtrace.training.trainer import make_trainer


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
            chats += [(r.view.prompt(r.trace.verdict), r.reply) for r in examples.rationales]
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


if __name__ == "__main__":
    run, base_name, *size = (word for word in sys.argv[1:] if word != "--cpu")
    if not (torch.cuda.is_available() or "--cpu" in sys.argv):
        print("Skipped: there is no GPU.")
        sys.exit()
    for name, is_plain in (("kgtrace", False), ("Plain TRL", True)):
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            speed, peak = apart.submit(
                one_epoch, Path(run), base_name, int(size[0]) if size else 400, is_plain
            ).result()
        report(name, f"{speed:,.0f} tokens a second, {peak:.1f} GB")
