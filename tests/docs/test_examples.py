import doctest
import inspect
import re
import shutil
from itertools import takewhile
from pathlib import Path

import pytest
from typer.main import get_command

import kgtrace
from kgtrace.apps.cli import app
from tests.support.biobank import write_biobank, write_phecodes
from tests.support.command import run

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_page_runs(synthetic_file, starter_file, capsys):
    names = {"PATIENTS": synthetic_file, "GRAPH": starter_file}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL):
        exec(example, names)
    printed = capsys.readouterr().out
    assert "['gout'," in printed
    assert "['link', 'neighbors', 'paths', 'prune', 'record']" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readmes_trace_is_what_kgtrace_writes(synthetic_file):
    header, *rows = synthetic_file.read_text().splitlines(keepends=True)
    Path("one.csv").write_text(header + "".join(row for row in rows if row.startswith("synthetic-508,")))
    flags = ("--model", "none", "--targets", "heart-failure", "--new-onset", "--split", "all", "--out", "run")
    assert run("trace", "one.csv", *flags).code == 0
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert " ".join(shown.split()) in " ".join(run("show", "run").out.split())


def test_the_study_page_runs(starter_file):
    write_biobank(Path(), 600, planted=True)
    write_phecodes(Path("phecodes"))
    shutil.copy(starter_file, "kg.csv")
    for example in re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "study.md").read_text(), re.DOTALL):
        for line in example.splitlines():
            result = run(*line.split()[1:])
            assert result.code == 0, result.err
    assert "embeddings + lifestyle factors" in Path("study/report.html").read_text()
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "study.md").read_text(), re.DOTALL)[1], {})
    assert Path("from-python/report.html").is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_flags_that_a_page_names_exist(page):
    for number, part in enumerate(page.read_text().split("```")):
        for line in re.findall(r"(?m)^kgtrace (.*)" if number % 2 else r"`kgtrace ([a-z][^`]*)`", part):
            command, words = get_command(app), line.split()
            while hasattr(command, "commands") and words:
                command = command.commands[words.pop(0)]
            flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
            assert {word for word in takewhile("--".__ne__, words) if word.startswith("--")} <= flags | {"--help"}, line


@pytest.mark.parametrize("name", kgtrace.__all__)
def test_a_public_name_has_a_docstring_with_its_arguments_and_an_example(name):
    public = inspect.unwrap(getattr(kgtrace, name))
    assert doctest.DocTestParser().get_examples(public.__doc__)
    if inspect.isfunction(public):
        needed = [p.name for p in inspect.signature(public).parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
        assert set(needed) <= set(re.findall(r"(?m)^ {8}(\w+): ", public.__doc__))


def test_the_docstrings_examples_run(synthetic_file):
    shutil.copy(synthetic_file, "patients.csv")
    names = "load_cohort load_graph trace estimate read_traces Trace fit predict mine_graph Toolbox KgtraceError"
    for name in names.split():
        for example in doctest.DocTestParser().get_examples(getattr(kgtrace, name).__doc__):
            exec(example.source, globals())
