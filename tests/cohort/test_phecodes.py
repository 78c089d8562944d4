import pytest

from kgtrace.cohort.phecodes import Phecodes, parse_ranges
from kgtrace.errors import InputError
from tests.support.biobank import write_phecodes
from tests.support.command import run


@pytest.fixture(scope="module")
def real(shared):
    return Phecodes(shared / "codes")


@pytest.mark.parametrize(
    ("system", "code", "phecodes"),
    [
        ("icd9", "311", ("296.2",)),
        ("icd9", "3001", ("303",)),
        ("icd9", "300", ("300",)),
        ("icd10who", "A09", ("008",)),
        ("icd10", "F32A", ("296.2",)),
        ("icd10", "F3341", ("296.22",)),
        ("icd10who", "F41", ("300.1",)),
        ("snomed", "35489007", ()),
    ],
)
def test_codes_map_to_phecodes(real, system, code, phecodes):
    assert real.of(system, code) == phecodes


@pytest.mark.parametrize("typed", ["296.2", "296.20", "296,2", " Major  depression", "DEPRESSION"])
def test_a_phecode_is_found_as_people_type_it(real, typed):
    assert real.find(typed).code == "296.2"


def test_the_hierarchy_honours_roll_up(real):
    assert real.lineage("296.22") == ["296.22", "296.2", "296"]
    assert real.lineage("452.1") == ["452.1"]
    assert real.find("8").code == "008"
    assert real.find("bipolar").excludes == ((295, 306.99),)


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("296.9", "nearest is 296"), ("F32.9", "belongs to PheCode 296.2"), ("depresion", "Did you mean")],
)
def test_an_unknown_phecode_gets_a_hint(real, typed, hint):
    with pytest.raises(InputError, match=hint):
        real.find(typed)


def test_a_range_takes_in_the_codes_below_its_end():
    assert parse_ranges("295-306, 316.1") == ((295, 306.99), (316.1, 316.19))
    with pytest.raises(InputError, match="ends before"):
        parse_ranges("306-295")


def test_files_from_a_spreadsheet_read_the_same(tmp_path):
    clean, saved = write_phecodes(tmp_path / "clean"), write_phecodes(tmp_path / "saved")
    for file in saved.iterdir():
        text = file.read_text().replace(",", ";").replace("008", "8").replace("296.2;", "296,2;")
        file.write_text(f"PheWAS Catalog\n\n{text}", encoding="utf-8-sig")
    assert Phecodes(saved).all == Phecodes(clean).all
    assert Phecodes(saved).members() == Phecodes(clean).members()


def test_a_folder_without_the_files_says_how_to_get_them(tmp_path, starter_file):
    done = run("graph", "embed", "--graph", starter_file, "--phecodes", tmp_path, "--out", tmp_path / "v.csv")
    assert done.code
    assert "kgtrace fetch phecodes" in done.err
