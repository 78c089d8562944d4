import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import inspect_ai
import pytest
import torch
import transformers
from safetensors.torch import load_file

import kgtrace
from kgtrace.agents.student.folder import load_student
from kgtrace.agents.student.view import View
from kgtrace.llm.local import LocalModel
from kgtrace.training.teaching import read_teaching
from tests.support.command import run
from tests.support.ports import free_port

QUICK = {"max_steps": 3, "checks": 1, "validation_size": 12}


def traced(synthetic, starter, model, out, **options):
    kgtrace.trace(synthetic, starter, f"hf/{model}", out, **{"split": "test", "limit": 12} | options)
    return kgtrace.read_traces(out)


def test_a_student_learns_to_rank_and_to_write_verified_steps_unconstrained(student, synthetic, starter):
    traces = traced(synthetic, starter, student, "run", limit=60)
    # Its base is two layers of random weights, which write no reply at all.
    assert sum(not trace.problems for trace in traces) > len(traces) / 2
    had, never = (
        [t.calibrated_probability for t in traces if t.target.startswith("chronic") and t.already_has == has]
        for has in (True, False)
    )
    assert sum(had) / len(had) > 2 * sum(never) / len(never)
    assert "calibrated risk" in run("show", "run").out


def test_the_verdict_is_the_probabilitys_and_the_base_is_scored_too(student, synthetic, starter):
    traces = [trace for trace in traced(synthetic, starter, student, "run", limit=30) if trace.steps]
    assert {trace.verdict for trace in traces} == {True, False}
    assert all(trace.verdict == (trace.calibrated_probability >= trace.yes_from) for trace in traces)
    card = load_student(student).card
    assert card.untuned.loss != card.chosen.loss
    assert f"its base's is {card.untuned.new_onset['auroc']}" in (student / "README.md").read_text()


def test_tuning_that_moves_nothing_is_said_not_to_help(teacher, small_base):
    result = run(
        "distill",
        teacher,
        "--base",
        small_base,
        "--out",
        "s",
        "--max-steps",
        1,
        "--learning-rate",
        1e-30,
        "--validation-size",
        30,
    )
    assert "Tuning did not help" in result.out
    assert "Tuning did not help" in Path("s/README.md").read_text()


def test_the_folder_has_the_best_checkpoint_and_a_card_that_warns(student):
    card = load_student(student).card
    assert list(card.losses) == [250, 500]
    assert card.chosen.loss == card.losses[card.chosen.step] == min(card.losses.values())
    assert "Weights can memorise patients" in (student / "README.md").read_text()
    assert not (student / "checkpoints").exists()
    assert student.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("max_length", [2048, 210])
def test_it_is_served_the_prompts_that_it_was_trained_on(
    student, teacher, synthetic, starter, risk_folder, monkeypatch, max_length
):
    shutil.copytree(student, "copy")
    card = Path("copy/student.json")
    card.write_text(json.dumps(json.loads(card.read_text()) | {"max_length": max_length}))
    asked, ask = set(), LocalModel.probability
    monkeypatch.setattr(LocalModel, "probability", lambda self, messages: asked.add(messages[0]) or ask(self, messages))
    keys = {
        t.key
        for t in traced(synthetic, starter, "copy", "run", split="train", limit=40, score_only=True, risk=risk_folder)
    }
    teaching, reader = read_teaching(teacher, None, None, 0), load_student(Path("copy")).reader
    whole = [View.of_trace(t, teaching.targets[t.target], "choices") for t in teaching.training if t.key in keys]
    assert len(whole) == 40
    assert any(reader.fitted(view) != view for view in whole) == (max_length == 210)
    assert {reader.prompt(reader.fitted(view))[0] for view in whole} <= asked


def test_the_score_alone_and_the_merged_student_give_the_same_probabilities(student, synthetic, starter):
    assert run("merge", student, "--out", "merged").code == 0
    assert not Path("merged/adapter_config.json").exists()
    whole, scored = traced(synthetic, starter, student, "a"), traced(synthetic, starter, "merged", "b", score_only=True)
    assert [t.calibrated_probability for t in scored] == pytest.approx(
        [t.calibrated_probability for t in whole], abs=0.02
    )
    assert not any(trace.steps or trace.kept or trace.verdict is None for trace in scored)
    assert "no adapter to merge" in run("merge", "merged", "--out", "again").err


def test_the_base_in_a_students_place_is_noticed(student, small_base, synthetic_file, starter_file):
    words = ("trace", synthetic_file, "--graph", starter_file, "--limit", 1, "--score-only", "--student", student)
    assert "other weights" in run(*words, "--model", f"hf/{small_base}", "--out", "base").err
    assert "other weights" not in run(*words, "--model", f"hf/{student}", "--out", "own").err


def test_inspect_calibrates_it_and_refuses_its_training_patients(
    student, synthetic, starter, synthetic_file, starter_file
):
    asked = {"patients": str(synthetic_file), "graph": str(starter_file), "limit": 6}
    [log] = inspect_ai.eval("kgtrace/next_visit", model=f"hf/{student}", task_args=asked, display="none")
    found = {sample.id: sample.store["trace"]["calibrated_probability"] for sample in log.samples}
    expected = {
        " / ".join(t.key): t.calibrated_probability for t in traced(synthetic, starter, student, "run", limit=6)
    }
    assert found == pytest.approx(expected, abs=0.02)
    with pytest.raises(kgtrace.KgtraceError, match="student was trained on"):
        inspect_ai.eval(
            "kgtrace/next_visit", model=f"hf/{student}", task_args=asked | {"split": "train"}, display="none"
        )


def test_its_folder_has_no_hash_of_a_patient_and_no_rare_code(student, teacher):
    assert not (student / "patients.npy").exists()
    patients = {}
    for trace in kgtrace.read_traces(teacher):
        for code in (*trace.codes, *trace.given.opening):
            patients.setdefault(code.code, set()).add(trace.patient_id)
    every, listed = (
        {link["code"] for link in json.loads((folder / "evidence.json").read_text())["links"]}
        for folder in (load_student(student).evidence_folder, student)
    )
    assert listed < every
    assert min(len(patients[code]) for code in listed) >= 11


@pytest.mark.parametrize("at_home", [True, False])
def test_trace_marks_its_training_patients_and_score_leaves_them_out(student, synthetic, starter, monkeypatch, at_home):
    if not at_home:
        monkeypatch.setenv("KGTRACE_PRIVATE", str(Path("elsewhere").absolute()))
    model = f"hf/{shutil.copytree(student, 'copy')}"
    sizes = {"train_size": 4, "validation_size": 0, "score_only": True}
    summary = kgtrace.trace(synthetic, starter, model, "mixed", test_size=3, **sizes)
    assert {(t.split, t.seen_by_student) for t in kgtrace.read_traces("mixed")} == {("train", True), ("test", None)}
    scores = json.loads(run("score", "mixed", "--json").out)
    assert (summary.seen_by_student, scores["seen_left_out"], scores["predictions"]["cases"]) == (8, 8, 6)
    kgtrace.trace(synthetic, starter, model, "own", test_size=0, **sizes)
    assert "SEEN" in run("show", "own").out
    assert "trained on all of these patients" in run("score", "own").err
    assert run("score", "own", "--other-people").code == 0


def test_bench_scores_it_at_the_size_that_it_has_seen(student, synthetic_file, starter_file):
    words = ("bench", synthetic_file, "--graph", starter_file, "--targets", "chronic-kidney-disease", "--out", "bench")
    assert "is no student of size 5" in run(*words, "--student", f"5=hf/{student}").err
    assert "of the test patients" in run(*words, "--model", f"hf/{student}", "--split-seed", 1).err
    result = run(*words, "--model", f"hf/{student}", "--sizes", "all", "--json")
    [arm] = [arm for arm in json.loads(result.out)["arms"] if arm["kind"] == "student"]
    assert arm["size"] == "all"
    assert arm["all_cases"]["macro"]["auroc"]["value"] > 0.6


@pytest.mark.parametrize("method", ["qlora", "full"])
def test_the_other_methods_move_the_weights_and_run(teacher, small_base, synthetic, starter, method):
    kgtrace.distill(teacher, "student", base=small_base, method=method, examples="labels", **QUICK)
    [file] = Path("student").glob("*.safetensors")
    weights, before = load_file(file), load_file(small_base / "model.safetensors")
    assert any(not torch.equal(w, before.get(name, w * 0)) for name, w in weights.items() if "lora_A" not in name)
    assert all(0 < t.calibrated_probability < 1 for t in traced(synthetic, starter, "student", "run", score_only=True))
    with pytest.raises(kgtrace.KgtraceError, match="--score-only"):
        traced(synthetic, starter, "student", "other")


def distill_words(teacher, base, out, steps):
    return [
        "distill",
        str(teacher),
        "--base",
        str(base),
        "--out",
        out,
        "--max-steps",
        str(steps),
        "--validation-size",
        "12",
    ]


def test_a_killed_training_carries_on_to_the_same_weights(teacher, small_base):
    with subprocess.Popen(
        [sys.executable, "-m", "kgtrace", *distill_words(teacher, small_base, "killed", 16)], umask=0o022
    ) as process:
        while not list(Path().glob("killed/checkpoints/checkpoint-*/whole")):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert [path for path in Path("killed").rglob("*") if path.stat().st_mode & 0o077] == []
    Path("killed/checkpoints/checkpoint-15").mkdir()
    Path("killed/checkpoints/notes.txt").write_text("mine")
    Path("killed/README.md").write_text("mine")
    assert "README.md exists already" in run(*distill_words(teacher, small_base, "killed", 16)).err
    Path("killed/README.md").unlink()
    assert "no finished student" in run("serve", "killed").err
    assert "--max-steps was 16" in run(*distill_words(teacher, small_base, "killed", 17)).err
    assert "Carrying on from step" in run(*distill_words(teacher, small_base, "killed", 16)).err
    run(*distill_words(teacher, small_base, "whole", 16))
    assert [path.name for path in Path("killed/checkpoints").iterdir()] == ["notes.txt"]
    assert not Path("whole/checkpoints").exists()
    assert [path for path in Path("whole").rglob("*") if path.stat().st_mode & 0o077] == []
    killed, whole = (load_file(f"{name}/adapter_model.safetensors") for name in ("killed", "whole"))
    torch.testing.assert_close(killed, whole, atol=1e-4, rtol=0)
    assert "already holds this student" in run(*distill_words(teacher, small_base, "whole", 16)).err


def test_two_processes_train_one_student_under_accelerate(teacher, small_base):
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launch += ["--main_process_ip", "127.0.0.1", "--main_process_port", str(free_port()), "--module", "kgtrace"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    words = [
        *distill_words(teacher, small_base, "student", 2)[:6],
        "--train-size",
        "20",
        "--epochs",
        "1",
        "--checks",
        "2",
    ]
    done = subprocess.run(
        [*launch, *words, "--validation-size", "12", "--json"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert list(json.loads(done.stdout)["losses"]) == ["5", "10"]


def test_what_is_missing_or_too_large_is_named_before_training(teacher, small_base, monkeypatch):
    def refusal(*words):
        result = run("distill", teacher, "--out", "student", *words)
        assert (result.code, Path("student").exists()) == (2, False)
        return result.err

    assert "--base" in refusal()
    assert "Did you mean 'paper-llama-400'" in refusal("--recipe", "paper-lama-400")
    assert "hf auth login" in refusal("--base", "./no/such/folder")
    assert "cannot be a student's base" in refusal("--base", teacher)
    assert "Raise --max-length" in refusal("--base", small_base, "--max-length", 160)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1e6))
    assert "has 0.0 GB free" in refusal("--base", small_base)
    assert "is left as it is" in run("distill", teacher, "--base", small_base, "--out", teacher).err


@pytest.mark.parametrize("version", [0, 99])
def test_a_student_of_another_prompt_version_is_refused(student, synthetic_file, starter_file, version):
    shutil.copytree(student, "old")
    card = Path("old/student.json")
    card.write_text(json.dumps(json.loads(card.read_text()) | {"prompt_version": version}))
    for words in (
        ("serve", "old"),
        ("trace", synthetic_file, "--graph", starter_file, "--model", "hf/old", "--out", "run"),
    ):
        assert f"learnt prompt version {version}" in run(*words).err


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("method", ["lora", "qlora", "full"])
def test_on_a_gpu_a_student_trains_there_and_answers_as_it_did_in_training(
    teacher, small_base, synthetic_file, starter_file, method
):
    torch.cuda.reset_peak_memory_stats()
    card = kgtrace.distill(teacher, "student", base=small_base, method=method, max_steps=100, learning_rate=1e-3)
    assert torch.cuda.max_memory_allocated() > card.parameters
    assert card.chosen.scores["auroc"].value > 0.6
    result = run(
        "trace", synthetic_file, "--graph", starter_file, "--model", "hf/student", "--limit", 8, "--out", "run"
    )
    assert result.code == 0
    assert method == "qlora" or "other weights" not in result.err


def test_two_visible_gpus_without_a_launcher_train_as_one_does_and_send_no_telemetry(teacher, small_base, monkeypatch):
    kgtrace.distill(teacher, "one", base=small_base, **QUICK)
    settle, reports = transformers.TrainingArguments.__post_init__, []

    def see_two(settings):
        settle(settings)
        settings._n_gpu = 2

    monkeypatch.setattr(transformers.TrainingArguments, "__post_init__", see_two)
    assert transformers.TrainingArguments(use_cpu=True, per_device_train_batch_size=1).train_batch_size == 2
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr("huggingface_hub.utils._telemetry._start_telemetry_thread", lambda: reports.append(1))
    kgtrace.distill(teacher, "two", base=small_base, **QUICK)
    one, two = (load_file(f"{name}/adapter_model.safetensors") for name in ("one", "two"))
    assert all(torch.equal(one[name], two[name]) for name in one)
    assert not reports
