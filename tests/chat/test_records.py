"""Questions on the MIMIC-IV demo. What is expected is read from its tables, without kgtrace."""

import polars as pl
import pytest

from tests.support.chats import asked, started

# By everyday name: the prefixes in ICD-9-CM and in ICD-10-CM, history codes included.
CONDITIONS = {
    "high blood pressure": ("401 402 403 404 405", "I10 I11 I12 I13 I15 I16"),
    "diabetes": ("249 250", "E08 E09 E10 E11 E13"),
    "a stroke": ("430 431 43301 43311 43321 43331 43381 43391 434 436 438 V1254", "I60 I61 I63 I69 Z8673"),
    "a heart attack": ("410 412", "I21 I22 I252"),
    "CHF": ("428 39891 40201 40211 40291 40401 40403 40411 40413 40491 40493", "I50 I110 I130 I132"),
    "afib": ("4273", "I48"),
    "CAD": ("410 411 412 413 414 V4581 V4582", "I20 I21 I22 I24 I25 Z951 Z955"),
    "CKD": ("585 V420 V451 V56", "N18 Z49 Z940 Z9115 Z992"),
    "AKI": ("584", "N17"),
    "COPD": ("490 491 492 494 496", "J40 J41 J42 J43 J44 J47"),
    "asthma": ("493", "J45"),
    "pneumonia": ("480 481 482 483 484 485 486 4870 5171 V1261", "J12 J13 J14 J15 J16 J17 J18 J85 Z8701"),
    "sepsis": ("038 99591 99592 78552", "A40 A41 R652"),
    "a UTI": ("5990 V1302", "N390 Z87440"),
    "high cholesterol": ("2720 2721 2722 2723 2724", "E780 E781 E782 E783 E784 E785"),
    "obesity": ("27800 27801 27803", "E660 E661 E662 E668 E669"),
    "depression": ("2962 2963 311", "F32 F33"),
    "anxiety": ("3000 3002", "F40 F41"),
    "GERD": ("53081 53011", "K21"),
    "gout": ("274", "M10 M1A"),
    "hypothyroidism": ("243 244", "E02 E03 E890"),
    "anemia": ("280 281 282 283 284 285", "D5 D60 D61 D62 D63 D64"),
    "sleep apnea": ("3272 78057", "G473"),
    "cirrhosis": ("5712 5715 5716", "K703 K717 K743 K744 K745 K746"),
    "hep C": ("07041 07044 07051 07054 0707", "B171 B182 B192"),
    "a DVT": ("4511 4534 4535 45382 45384 45385 45386 V1251", "I801 I802 I824 I825 I8262 I82A I82B I82C Z86718"),
    "a PE": ("4151 4162 V1255", "I26 I2782 Z86711"),
    "osteoporosis": ("7330", "M80 M81"),
    "dementia": ("290 2941 2942 3310 3311", "F01 F02 F03 G30 G310"),
    "cancer": ("14 15 16 17 18 19 200 201 202 203 204 205 206 207 208 V10", "C Z85"),
}


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "ehr" / "mimic4-demo"


@pytest.fixture(scope="module")
def real(folder):
    return started(folder)


def table(folder, name):
    return pl.read_csv(folder / "hosp" / f"{name}.csv.gz", infer_schema=False)


def having(folder, name):
    code, nine, ten = pl.col("icd_code"), *(f"^({'|'.join(codes.split())})" for codes in CONDITIONS[name])
    fits = pl.when(icd_version="9").then(code.str.contains(nine)).otherwise(code.str.contains(ten))
    return set(table(folder, "diagnoses_icd").filter(fits)["subject_id"])


def test_whether_a_patient_has_a_condition_agrees_with_its_codes_for_everyone(real, folder):
    expected, faults = {name: having(folder, name) for name in CONDITIONS}, []
    for patient in table(folder, "patients")["subject_id"]:
        conversation = real.converse(patient)
        for name in CONDITIONS:
            lead = asked(conversation, f"does the patient have {name}?").lines[1].text
            says = True if ": in the record" in lead else False if " is not coded " in lead else None
            faults += [(name, patient, lead)] * (says != (patient in expected[name]))
    assert faults == []


def test_the_cohorts_filters_count_as_the_tables_do(real, folder):
    women = set(table(folder, "patients").filter(gender="F")["subject_id"])
    expected = women & having(folder, "diabetes") - having(folder, "CHF")
    conversation = real.converse()
    asked(conversation, "how many patients have diabetes but no CHF?", "only the women")
    assert set(conversation.state.listed) == expected


@pytest.mark.parametrize(
    ("patient", "question", "said"),
    [
        ("10004733", "any history of CVA?", ["434.91", "2174-12-04"]),
        ("10004457", "Has he ever had a stroke?", ["as history", "Z86.73", "V12.54"]),
        ("10000032", "does she have hepatitis B?", ["Hepatitis B is not coded", "hepatitis C"]),
        ("10014354", "Is he on anticoagulation?", ["Z79.01", "Rivaroxaban"]),
        ("10014354", "Is he on anything for diabetes other than insulin?", ["Z79.84"]),
        ("10012853", "any DVT?", ["I82.622", "1 of 6 visits"]),
        ("10002428", "does she have COPD?", ["by its code group alone", "494.0"]),
        ("10002428", "how many patients have COPD?", ["Without them it is 14"]),
        ("10020306", "last oxygen saturation?", ["37", "may be venous"]),
        ("10004235", "one-liner on this pt", ["gallbladder"]),
    ],
)
def test_the_record_by_concept(real, patient, question, said):
    text = asked(real.converse(patient), question).text
    assert [words for words in said if words not in text] == []


def test_dates_counts_and_values_are_the_tables_and_none_is_from_after_the_record(real, folder):
    conversation, own = real.converse("10014354"), {"subject_id": "10014354"}
    stays = table(folder, "admissions").filter(**own).sort("admittime")
    end = stays["dischtime"].max()
    coded = table(folder, "diagnoses_icd").filter(pl.col("icd_code").str.contains("^(I48|4273)"), **own)
    first = stays.join(coded, on="hadm_id")["admittime"].min()[:10]
    assert (
        f"({first}"
        in asked(conversation, "When was his atrial fibrillation first diagnosed?").lines[1].text.split("last at")[0]
    )
    recent = stays.filter(pl.col("dischtime") >= f"{int(end[:4]) - 1}{end[4:10]}").height
    assert f"has {recent} visits" in asked(conversation, "How many times has he been admitted in the past year?").text
    labs = table(folder, "labevents").filter(pl.col("charttime") <= end, itemid="50912", **own).sort("charttime")
    values = labs["valuenum"].cast(float)
    assert (
        f"is {values[-1]:g} mg/dL on {labs['charttime'][-1][:10]}"
        in asked(conversation, "last creatinine?").lines[1].text
    )
    assert f"is {values.max():g} mg/dL" in asked(conversation, "and the highest?").lines[1].text
    shown = asked(conversation, "creatinine since 2100").citations
    assert max(citation.source.split(", ")[1] for citation in shown) <= end[:10]


def test_an_illness_is_not_new_because_it_is_now_coded_in_icd10(real):
    every, new = (asked(real.converse("10020306"), f"{kind}diagnoses at visit 3").text for kind in ("", "new "))
    assert ("G47.33" in every, "G47.33" in new, "R57.0" in new) == (True, False, True)


def test_the_last_one_is_the_last_of_the_visits_just_found(real):
    conversation = real.converse("10014354")
    asked(conversation, "which admissions had AKI coded in 2148?")
    answer = asked(conversation, "what antibiotics did he get in the last one?")
    assert answer.tool_calls[0].arguments["visits"] == [13]
