"""PheCodes 1.2: their hierarchy, their exclusion ranges, and the ICD codes that they group."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from kgtrace.cohort.codes import clean_code
from kgtrace.errors import InputError, did_you_mean
from kgtrace.files.tables import read_table, refuse_rows
from kgtrace.schema import Coding

Ranges = tuple[tuple[float, float], ...]

_NUMBER = r"\d{1,4}(?:\.\d+)?"
_USUAL_NAMES = {"depression": "296.2", "major depression": "296.2", "anxiety": "300.1", "bipolar disorder": "296.1"}
_FILES = {"definitions": r"definitions", "icd9": r"icd_?9", "icd10who": r"icd_?10(?!_?cm)", "icd10": r"icd_?10_?cm"}
_COLUMNS = {"icd9": "icd9", "icd10who": "icd10", "icd10": "icd10cm"}
_CATEGORY = 3


@dataclass(frozen=True)
class Phecode:
    """One that does not `roll_up` counts towards none of the codes above it."""

    code: str
    name: str
    excludes: Ranges
    sex: str | None
    rolls_up: bool


def _spelled(number: str) -> str:
    """Spreadsheets turn 008 into 8, and 296.2 into 296.20 or 296,2."""
    whole, _, part = number.strip().replace(",", ".").partition(".")
    return f"{whole.zfill(3)}.{part}".rstrip("0").rstrip(".")


def parse_ranges(text: str) -> Ranges:
    """`295-306.99, 316`. An end takes in the codes below it."""
    ranges = []
    for part in filter(None, map(str.strip, re.split(r"[,;]", text))):
        if not (found := re.fullmatch(rf"({_NUMBER})(?:\s*(?:-|\u2013|to)\s*({_NUMBER}))?", part)):
            raise InputError(f"{part!r} is no range of PheCodes. Write one as 295-306.99, and several with commas.")
        whole, _, decimals = (found[2] or found[1]).partition(".")
        ranges.append((float(found[1]), float(f"{whole}.{decimals.ljust(2, '9')}")))
        if ranges[-1][0] > ranges[-1][1]:
            raise InputError(f"The range {part} ends before it starts.")
    return tuple(ranges)


def show_ranges(ranges: Ranges) -> str:
    return ", ".join(f"{low:g}-{high:g}" for low, high in ranges) or "none"


def read_phecode_file(path: Path) -> pl.DataFrame:
    """The definitions or a map, as the file's name tells. A map has the columns `code` and `phecode`."""
    kind = next(kind for kind, pattern in _FILES.items() if re.search(pattern, path.name.lower()))
    if kind == "definitions":
        table = read_table(path, ["phecode", "phenotype", "phecode_exclude_range"], ["sex", "rollup"], fill=True)
    else:
        table = read_table(path, [_COLUMNS[kind], "phecode"]).rename({_COLUMNS[kind]: "code"}).drop_nulls("code")
    table = table.drop_nulls("phecode")
    odd = table.filter(~pl.col("phecode").str.contains(r"^\d+([.,]\d\d?0*)?$"))
    refuse_rows(path, odd, "phecode", "That is no PheCode, such as 296.22 or 1001.")
    return table.with_columns(pl.col("phecode").map_elements(_spelled, pl.String))


def _find_files(folder: Path) -> dict[str, Path]:
    cure = "`kgtrace fetch phecodes` downloads the files and prints their folder."
    if not folder.is_dir():
        raise InputError(f"{folder} is no folder. {cure}")
    named, found = sorted(file for file in folder.iterdir() if file.name.lower().startswith("phecode")), {}
    for kind, pattern in _FILES.items():
        files = [file for file in named if re.search(pattern, file.name.lower())]
        if len({file.name.split(".csv")[0] for file in files}) > 1:
            raise InputError(f"{folder} has both {files[0].name} and {files[-1].name}. Keep one of them.")
        if files:
            found[kind] = files[0]
    if "definitions" not in found or len(found) == 1:
        lacking = "phecode_definitions1.2.csv" if "definitions" not in found else "a map from ICD codes to PheCodes"
        raise InputError(f"{folder} lacks {lacking}. {cure}")
    return found


class Phecodes:
    def __init__(self, folder: Path) -> None:
        files = _find_files(folder)
        self.all = {
            row["phecode"]: Phecode(
                row["phecode"],
                row["phenotype"] or row["phecode"],
                parse_ranges(row["phecode_exclude_range"] or ""),
                sex if (sex := (row["sex"] or "").lower()) in ("female", "male") else None,
                row["rollup"] not in ("0", "0.0"),
            )
            for row in read_phecode_file(files.pop("definitions")).iter_rows(named=True)
        }
        self._maps: dict[str, dict[str, tuple[str, ...]]] = {}
        for system, file in files.items():
            # A row for a range of codes, such as F30-F39.9, names a chapter, which no record holds.
            rows = read_phecode_file(file).filter(~pl.col("code").str.contains("-"), pl.col("phecode").is_in(self.all))
            groups = rows.group_by("code", maintain_order=True).agg(pl.col("phecode").unique().sort())
            self._maps[system] = {clean_code(code): tuple(phecodes) for code, phecodes in groups.iter_rows()}

    def find(self, text: str) -> Phecode:
        """By its number or its name."""
        names = {entry.name.lower(): code for code, entry in self.all.items()} | _USUAL_NAMES
        typed = " ".join(text.lower().split())
        code = names.get(typed) or _spelled(typed)
        if code in self.all:
            return self.all[code]
        if above := next((above for above in _prefixes(code) if above in self.all), None):
            hint = f" The nearest is {above}, {self.all[above].name}."
        elif mapped := self.of("icd10", clean_code(text)) or self.of("icd9", clean_code(text)):
            hint = f" As an ICD code it belongs to PheCode {mapped[0]}, {self.all[mapped[0]].name}."
        else:
            hint = did_you_mean(typed, names) or " Give a number, such as 296.2, or a name from the definitions."
        raise InputError(f"There is no PheCode {text!r}.{hint}")

    def lineage(self, code: str) -> list[str]:
        """A PheCode, then those that it counts towards, the nearest first."""
        return [code, *(above for above in _prefixes(code) if above in self.all and self.all[code].rolls_up)]

    def of(self, system: Coding, code: str) -> tuple[str, ...]:
        """A code that the map lacks counts as the nearest above it, or else as what all those below it share.

        WHO's map serves ICD-10-CM too, unless the folder has one for it.
        """
        table = self._maps.get(system) or self._maps.get("icd10who" if system == "icd10" else "", {})
        shortest = _CATEGORY + (system == "icd9" and code.startswith("E"))
        for length in range(len(code), shortest - 1, -1):
            if found := table.get(code[:length]):
                return found
        if len(code) < shortest:
            return ()
        below = [self.lineage(phecode) for digit in "0123456789" for phecode in table.get(code + digit, ())]
        return tuple(shared for shared in (below or [[]])[0] if all(shared in line for line in below))[:1]

    def members(self) -> dict[str, list[tuple[Coding, str]]]:
        """The ICD codes of each PheCode, the most general first."""
        found: dict[str, list[tuple[Coding, str]]] = defaultdict(list)
        for system in ("icd10who", "icd10", "icd9"):
            for code, phecodes in self._maps.get(system, {}).items():
                for phecode in phecodes:
                    found[phecode].append((system, code))
        return {phecode: sorted(codes, key=lambda entry: len(entry[1])) for phecode, codes in found.items()}


def _prefixes(code: str) -> list[str]:
    whole, _, part = code.partition(".")
    return [f"{whole}.{part[:length]}".rstrip(".") for length in reversed(range(len(part)))]
