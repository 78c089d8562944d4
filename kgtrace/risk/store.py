"""A risk model's folder, which is safe to share, and its private part. Nothing in either is executed."""

import json
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from kgtrace.epidemiology.code_sets import Partition
from kgtrace.epidemiology.known import Known
from kgtrace.errors import InputError
from kgtrace.files.cache import SEAL, check_seal, file_digest, seal
from kgtrace.files.private import Members, key_for, private_draft, private_folder
from kgtrace.files.run_folder import read_stored, write_document
from kgtrace.files.writing import drafting
from kgtrace.risk.card import RISK_FORMAT, Card
from kgtrace.risk.comorbidity import Comorbidities
from kgtrace.risk.descriptions import TIES, Descriptions
from kgtrace.risk.histories import TERMS
from kgtrace.risk.model import Fit, Private, RiskModel
from kgtrace.risk.readings import Scales
from kgtrace.risk.reference import no_references
from kgtrace.risk.spelling import main_system
from kgtrace.risk.weights import Weights

CARD_FILE, NAMES_FILE, ARRAYS_FILE = "model.json", "names.json", "arrays.npz"
_NESTED = {"weights": Weights, "comorbidities": Comorbidities}
_MEMBERS = ("trained_on", "validated_on")
_OF_MODEL = ("chronic", "unlisted_ties", "thresholds", "references")
_OF_KNOWN = ("known.effects", "known.levels", "known.curves")
_DAMAGE = (OSError, ValueError, KeyError, zipfile.BadZipFile)


def save_model(model: RiskModel, folder: Path) -> None:
    arrays = (
        _stacked([model.whole]) | {name: getattr(model, name) for name in _OF_MODEL} | {"scales": model.scales.scales}
    )
    names = {"terms": TERMS, "ties": TIES, "groups": model.group_names, "tests": model.scales.tests}
    known = model.known
    arrays |= {"known.rates": known.parts.rates} | dict(
        zip(_OF_KNOWN, (known.effects, known.levels, known.curves), strict=True)
    )
    names |= {"prefixes": known.parts.prefixes, "illnesses": known.conditions}
    with drafting(folder) as draft:
        draft.mkdir(mode=0o700)
        write_document(draft / CARD_FILE, model.card)
        _write(draft, model.descriptions, names, {name: a for name, a in arrays.items() if a is not None})
        seal(draft)
        if model.private:
            _save_private(model.private, _private_name(draft))


def _private_name(folder: Path) -> str:
    return f"risk-{model_digest(folder)[:24]}"


def _save_private(private: Private, name: str) -> None:
    key = key_for(private.key_name or name)
    with private_draft(name) as draft:
        members = {kind: getattr(private, kind).stored(key) for kind in _MEMBERS}
        _write(draft, private.rare, {"key": private.key_name or name}, members | _stacked(private.fits))


def _load_private(name: str) -> Private | None:
    if not (folder := private_folder(name)).is_dir():
        return None
    try:
        rare, names, arrays = _read(folder)
        name = names.get("key", name)
        trained_on, validated_on = (Members.opened(arrays[kind], key_for(name)) for kind in _MEMBERS)
        return Private(_fits(arrays), trained_on, validated_on, rare, name) if trained_on and validated_on else None
    except _DAMAGE as error:
        raise InputError(f"{folder} is damaged ({error}). Restore it, or fit the model again.") from error


def _write(folder: Path, described: Descriptions, names: dict[str, Any], arrays: dict[str, Any]) -> None:
    names = names | {"codes": described.codes, "memberships": described.groups}
    (folder / NAMES_FILE).write_text(json.dumps(names), "utf-8")
    np.savez_compressed(folder / ARRAYS_FILE, ties=described.ties, meanings=described.meanings, **arrays)


def _read(folder: Path) -> tuple[Descriptions, dict[str, Any], dict[str, Any]]:
    names = json.loads((folder / NAMES_FILE).read_bytes())
    with np.load(folder / ARRAYS_FILE, allow_pickle=False) as file:
        arrays = dict(file)
    arrays = arrays if "lines" in arrays else _upgraded(arrays)
    # An earlier version has fewer terms.
    more = ((0, 0), (0, 0), (0, len(TERMS) - arrays["usual_terms"].shape[-1]))
    arrays |= {name: np.pad(arrays[name], more) for name in ("weights.terms", "usual_terms")}
    codes = [(system, code) for system, code in names["codes"]]
    return Descriptions(codes, names["memberships"], arrays["ties"], arrays["meanings"]), names, arrays


def _upgraded(arrays: dict[str, Any]) -> dict[str, Any]:
    """Versions 1 and 2 have no tests and no reference, and their calibration is in their weights."""
    fits, targets, _ = arrays["weights.terms"].shape
    return arrays | {
        "weights.tests": np.zeros((fits, 0, targets)),
        "usual_taken": np.zeros((fits, targets)),
        "lines": np.tile([1.0, 0], (fits, 2, targets, 1)),
        "scales": np.zeros((0, 3)),
        "thresholds": np.tile(arrays["thresholds"][-1], (2, 1)),
        "references": no_references(targets),
    }


def _stacked(fits: list[Fit]) -> dict[str, Any]:
    flat = list(map(_flattened, fits))
    return {name: np.stack([fit[name] for fit in flat]) for name in flat[0]}


def _flattened(fit: Fit) -> dict[str, Any]:
    nested = {f"{part}.{name}": array for part in _NESTED for name, array in getattr(fit, part).__dict__.items()}
    return nested | {name: array for name, array in fit.__dict__.items() if name not in _NESTED}


def read_card(folder: Path) -> Card:
    if not (folder / CARD_FILE).is_file():
        raise InputError(f"{folder} holds no risk model. Give the folder that `kgtrace fit --out` wrote.")
    return read_stored((folder / CARD_FILE).read_bytes(), Card, RISK_FORMAT, str(folder / CARD_FILE))


def load_model(folder: Path) -> RiskModel:
    card = read_card(folder)
    try:
        check_seal(folder)
        described, names, arrays = _read(folder)
        *folds, whole = _fits(arrays)
        if card.format == 1:
            # It has everything in its own folder.
            card = card.model_copy(update={"system": main_system((code, 1) for code in described.codes)})
            trained_on, validated_on = (Members(arrays[kind]) for kind in _MEMBERS)
            private: Private | None = Private(folds, trained_on, validated_on, described.take([]))
        else:
            private = _load_private(_private_name(folder))
        scales = Scales([(system, code) for system, code in names.get("tests", ())], arrays["scales"])
        chronic, ties, cuts = (
            arrays["chronic"],
            arrays.get("unlisted_ties"),
            (arrays["thresholds"], arrays["references"]),
        )
        known = Known.nothing(len(card.targets))
        if "prefixes" in names:
            parts, (effects, levels, curves) = (
                Partition(names["prefixes"], arrays["known.rates"]),
                map(arrays.__getitem__, _OF_KNOWN),
            )
            known = Known(parts, names["illnesses"], effects, levels, curves, card.sources)
        return RiskModel(card, described, names["groups"], chronic, ties, whole, private, scales, *cuts, known)
    except _DAMAGE as error:
        raise InputError(f"The risk model in {folder} is damaged ({error}). Restore it, or fit it again.") from error


def _fits(arrays: dict[str, Any]) -> list[Fit]:
    return [_fit(arrays, number) for number in range(len(arrays["lines"]))]


def _fit(arrays: dict[str, Any], number: int) -> Fit:
    parts = {
        part: kind(**{field.name: arrays[f"{part}.{field.name}"][number] for field in fields(kind)})
        for part, kind in _NESTED.items()
    }
    return Fit(**parts, **{field.name: arrays[field.name][number] for field in fields(Fit) if field.name not in parts})


def model_digest(folder: Path) -> str:
    return file_digest(folder / SEAL)
