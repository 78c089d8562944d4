import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.command import run

PAGE = (Path(__file__).parents[2] / "docs" / "graphs.md").read_text()
ADDRESS = "bolt://127.0.0.1:7687"


@pytest.mark.parametrize("with_server", [False, True])
def test_the_pages_commands_print_what_it_shows(starter_file, request, with_server):
    database = request.getfixturevalue("database") if with_server else None
    shutil.copy(starter_file, "kg.csv")
    printed = ""
    for language, name, text in re.findall(r"```(\w+) ?(\S*)\n(.*?)```", PAGE, re.DOTALL):
        if name:
            Path(name).write_text(text)
        elif language == "text":
            assert text in printed
        elif database or ADDRESS not in text:
            for line in text.splitlines():
                result = run(*shlex.split(line.replace(ADDRESS, database.url) if database else line)[1:])
                assert result.code == 0, result.err
                printed = result.out
    assert ("Lead poisoning can cause gout" if database else "my.graphml holds") in printed
    if database:
        assert ["allopurinol"] in database.query(re.search(r"`(MATCH .*)`", PAGE)[1])
