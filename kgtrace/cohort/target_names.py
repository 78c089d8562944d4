"""The definitions of the built-in targets, and the names by which a user may ask for one."""

import difflib
import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from kgtrace.errors import InputError

Definitions = dict[str, dict[str, Any]]
_MOST_OFFERED = 4


def target_key(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


@cache
def phenotypes() -> Definitions:
    """The CCS phenotypes, the ten defaults first, and then the mental disorders."""
    return dict(yaml.safe_load(Path(__file__).with_name("targets.yaml").read_text("utf-8")))


@cache
def diseases() -> Definitions:
    return dict(yaml.load(Path(__file__).with_name("diseases.yaml").read_bytes(), yaml.BaseLoader))


def definition_of(key: str) -> dict[str, Any]:
    """Empty for a key that is not built in."""
    return phenotypes().get(key) or diseases().get(key, {})


def find_key(name: str) -> str | None:
    """The key of the target that has this key, name or alias."""
    return target_key(name) if target_key(name) in phenotypes() else _keys_by_name().get(_spelling(name))


def key_named(name: str) -> str:
    """As `find_key`, but an unknown name is refused. A synonym is only offered, since it may be a narrower disease."""
    if key := find_key(name):
        return key
    typed, every = _spelling(name), diseases() | phenotypes()
    known = {_spelling(other): key for key, f in every.items() for other in f.get("synonyms", ())} | _keys_by_name()
    alike = difflib.get_close_matches(typed, known, cutoff=0.8)
    within = [other for other in known if len(typed) > 3 and typed in other]
    near = list(dict.fromkeys(known[other] for other in (*alike, *within)))[:_MOST_OFFERED]
    offer = f"Did you mean {' or '.join(map(repr, near))}?" if near else f"They are: {', '.join(sorted(every))}."
    raise InputError(
        f"There is no built-in target {name!r}. {offer} "
        "For another disease, give its code, such as I50, or a .yaml file of codes."
    )


def _spelling(name: str) -> str:
    """The same for "Crohn's disease" and "Crohn disease", and for British and American spellings."""
    words = re.findall(r"[^\W_]+", re.sub(r"['\u2019]s\b|^an? (?=\w{4})", "", name.lower()))
    return "".join(re.sub(r"(?<=\w{4})s$", "", re.sub(r"[ao]e(?=\w)", "e", word)) for word in words)


@cache
def _keys_by_name() -> dict[str, str]:
    every = phenotypes() | diseases()
    return {_spelling(name): key for key, f in every.items() for name in (key, f["name"], *f.get("aliases", ()))}
