"""Reads Medicare claims as CMS lays them out, in DE-SynPUF and in the research files."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from kgtrace.cohort.readers.coding import as_procedures, clean_codes
from kgtrace.cohort.readers.events import ENTRY, gathered, sex_of, with_ids, with_people
from kgtrace.cohort.source import Reading, Source
from kgtrace.cohort.visits import KEYS
from kgtrace.files.tables import ROW, column_key, read_table
from kgtrace.files.times import read_times

_PATIENT = "desynpufid|beneid|dsysrtky"
_DIAGNOSIS, _PROCEDURE = r"icd9?dgnscd\d+", r"icd9?prcdrcd\d+"
_STARTS, _ENDS = ["CLM_ADMSN_DT", "CLM_FROM_DT", "CLM_THRU_DT"], ["NCH_BENE_DSCHRG_DT", "CLM_THRU_DT"]
_ICD10_FROM = pl.datetime(2015, 10, 1)

Headers = Mapping[Path, list[str]]


def _matching(header: list[str], pattern: str) -> list[str]:
    return [cell for cell in header if re.fullmatch(pattern, column_key(cell))]


def is_claims(header: list[str]) -> bool:
    return all(_matching(header, pattern) for pattern in (_PATIENT, "clmid|claimno", _DIAGNOSIS))


def is_beneficiaries(header: list[str]) -> bool:
    return all(_matching(header, pattern) for pattern in (_PATIENT, "benebirthdt"))


def read_claims(claims: Headers, beneficiaries: Headers, reading: Reading) -> Source:
    tables = {path: _claims(path, header, reading) for path, header in claims.items()}
    visits = pl.concat(table.select(*KEYS, "start", "end", "type") for table in tables.values())
    # A long claim goes on in a second row, which may lack its dates.
    visits = visits.group_by(KEYS).agg(pl.col("start", "type").min(), pl.col("end").max())
    visits = reading.keep(visits, pl.col("start").is_not_null(), "claim without a date")
    entries = gathered(part for path, table in tables.items() for part in _entries(path, table, claims[path], reading))
    if beneficiaries:
        people = pl.concat(_people(path, header, reading) for path, header in beneficiaries.items())
        visits = with_people(visits, people.group_by("patient_id").agg(pl.all().min()))
    return Source("Medicare claims", visits, entries.select(ENTRY))


def _claims(path: Path, header: list[str], reading: Reading) -> pl.DataFrame:
    ids, dates = [_matching(header, pattern)[0] for pattern in (_PATIENT, "clmid|claimno")], [*_STARTS, _ENDS[0]]
    codes = _matching(header, f"{_DIAGNOSIS}|{_PROCEDURE}")
    table = with_ids(path, read_table(path, ids, [*dates, *codes], fill=True), *ids).rename(
        dict(zip(ids, KEYS, strict=True))
    )
    table = table.with_columns(read_times(path, table, name, reading.date_order) for name in dates)
    kind = pl.when(pl.col(_STARTS[0]).is_null()).then(pl.lit("outpatient")).otherwise(pl.lit("inpatient"))
    return table.with_columns(start=pl.coalesce(_STARTS), end=pl.max_horizontal(_ENDS), type=kind)


def _entries(path: Path, table: pl.DataFrame, header: list[str], reading: Reading) -> Iterator[pl.DataFrame]:
    def stacked(pattern: str) -> pl.DataFrame:
        rows = table.unpivot(_matching(header, pattern), index=[ROW, *KEYS, "end"], value_name="code").drop_nulls(
            "code"
        )
        # Medicare went over to ICD-10 by the day on which a claim ends.
        is_new = (pl.col("end").max().over(KEYS) >= _ICD10_FROM) & ~pl.col("variable").str.contains(r"(?i)^icd9")
        system = pl.when(is_new).then(pl.lit("icd10")).otherwise(pl.lit("icd9"))
        return rows.with_columns(system=system, priority=pl.col("variable").str.extract(r"(\d+)$").cast(pl.Int32))

    yield clean_codes(path, stacked(_DIAGNOSIS), reading)
    if "procedures" in reading.extras and _matching(header, _PROCEDURE):
        yield as_procedures(stacked(_PROCEDURE), reading, pl.col("system"))


def _people(path: Path, header: list[str], reading: Reading) -> pl.DataFrame:
    patient = _matching(header, _PATIENT)[0]
    table = read_table(path, [patient, "BENE_BIRTH_DT"], ["BENE_DEATH_DT", "BENE_SEX_IDENT_CD"], fill=True)
    born, death = (read_times(path, table, name, reading.date_order) for name in ("BENE_BIRTH_DT", "BENE_DEATH_DT"))
    sex = sex_of("BENE_SEX_IDENT_CD", male="1", female="2")
    return with_ids(path, table, patient).select(patient_id=patient, born=born, death=death, sex=sex)
