import re
import shlex
import shutil
from pathlib import Path

from tests.support.command import run
from tests.support.papers import papers_file

PAGE = Path(__file__).parents[2] / "docs" / "literature.md"


def test_the_commands_of_the_literature_page_run(extractor):
    Path("extractor").symlink_to(extractor)
    shutil.copy(extractor.parent / "gold.json", "gold.json")
    papers_file("papers.jsonl", "In short, gout raised the risk of depression in women.")
    Path("map.yaml").write_text(re.findall(r"```yaml\n(.*?)```", PAGE.read_text(), re.DOTALL)[0])
    Path("edges.csv").write_text("Entity1,Predicate,Entity2,Evidence,PMID\na,RISK,b,A causes b.,1\n")
    first = "kgtrace literature build papers.jsonl --extractor extractor --out mdkg\n"
    first += "kgtrace literature import edges.csv --mapping map.yaml --out imported\n"
    for line in "".join([first, *re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL)]).splitlines():
        result = run(*shlex.split(line)[1:])
        assert result.code == 0, (line, result.err)
