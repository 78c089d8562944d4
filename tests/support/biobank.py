"""An invented cohort in UK Biobank's layout, with or without a planted signal for depression."""

from datetime import date, timedelta

import numpy as np
import polars as pl

# ICD-10, PheCode, name, excluded range.
PHECODES = [
    (None, "296", "Mood disorders", "295-306.99"),
    ("F32", "296.2", "Depression", "295-306.99"),
    ("F322", "296.22", "Major depressive disorder", "295-306.99"),
    ("F31", "296.1", "Bipolar", "295-306.99"),
    ("F419", "300.1", "Anxiety disorder", "295-306.99"),
    ("G43", "340", "Migraine", ""),
    ("E039", "244.4", "Hypothyroidism", ""),
    ("I10", "401.1", "Essential hypertension", ""),
    ("E11", "250.2", "Type 2 diabetes", ""),
    ("J45", "495", "Asthma", ""),
    ("J18", "480", "Pneumonia", ""),
    ("N18", "585.3", "Chronic kidney disease", ""),
    ("I48", "427.2", "Atrial fibrillation", ""),
    ("I50", "428.2", "Heart failure", ""),
    ("E78", "272.1", "Hyperlipidemia", ""),
    ("E66", "278.1", "Obesity", ""),
    ("D64", "285", "Anemia", ""),
    ("A09", "008", "Intestinal infection", ""),
]
PLANTED = {"J45": "495", "E66": "278.1"}
_ORDINARY = [icd for icd, _, _, excluded in PHECODES if not excluded]


def write_phecodes(folder):
    folder.mkdir(exist_ok=True)
    table = pl.DataFrame(PHECODES, ["ICD10", "phecode", "phenotype", "phecode_exclude_range"], orient="row")
    table.drop("ICD10").write_csv(folder / "phecode_definitions1.2.csv")
    table.select("ICD10", "phecode").drop_nulls().write_csv(folder / "phecode_map_v1_2_icd10_beta.csv")
    return folder


def write_biobank(folder, people, *, planted, seed=0):
    """Records start at different times, and depression goes with age, sex and anxiety whether or not it is `planted`.

    Only the plant ties it to other diagnoses, and to the factor `smoking`. Gives the folder of records and the factors.
    """
    random, main, stays, diagnoses, factors = np.random.default_rng(seed), [], [], [], []
    for eid in range(1_000_001, 1_000_001 + people):
        sex, born, first = random.integers(2), random.integers(1938, 1971), random.integers(0, 4000)
        is_case = random.random() < 0.06 + 0.06 * (sex == 0) + 0.04 * (born < 1955)
        is_marked = planted and random.random() < (0.7 if is_case else 0.1)
        days = list(random.integers(first, 9500, random.poisson((9500 - first) / 450)))
        codes = [list(random.choice(_ORDINARY, 1)) for _ in days]
        for listed in codes:
            if is_marked and random.random() < 0.6:
                listed.append(random.choice(list(PLANTED)))
        if is_case:
            onset = random.integers(first + 1500, 8000)
            days += [onset, onset + 90]
            codes += [["F329"], ["F322"]]
            if random.random() < 0.6:
                days.append(onset - 800)
                codes.append(["F419"])
        for number, (day, listed) in enumerate(zip(days, codes, strict=True)):
            when = (date(1997, 1, 1) + timedelta(int(day))).strftime("%d/%m/%Y")
            stays.append((eid, number, when, when))
            diagnoses += [(eid, number, 1 + bool(n), code) for n, code in enumerate(dict.fromkeys(map(str, listed)))]
        smokes = random.random() < (0.6 if planted and is_case else 0.2)
        main.append((eid, int(sex), int(born)))
        factors.append((eid, "current" if smokes else "never", round(random.normal(7, 1), 1), "2008-06-15"))
    records = folder / "biobank"
    records.mkdir(parents=True)
    for rows, names, file in (
        (main, ["eid", "31-0.0", "34-0.0"], records / "ukb12345.tsv"),
        (stays, ["eid", "ins_index", "epistart", "epiend"], records / "hesin.txt"),
        (diagnoses, ["eid", "ins_index", "level", "diag_icd10"], records / "hesin_diag.txt"),
        (factors, ["eid", "smoking", "sleep", "date"], folder / "factors.tsv"),
    ):
        pl.DataFrame(rows, names, orient="row").write_csv(file, separator="\t")
    return records, folder / "factors.tsv"
