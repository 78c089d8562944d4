"""The user's mistakes: shown without a traceback, with the cause and the cure."""

import difflib
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class KgtraceError(Exception):
    """A mistake that the user can correct, such as a missing file. The command line prints it, and exits with 2.

    Example:
        >>> try:
        ...     kgtrace.load_cohort("missing.csv")
        ... except kgtrace.KgtraceError as error:
        ...     print(error)
    """


class InputError(KgtraceError):
    """A file, a name or a setting is missing or wrong."""


class MissingExtraError(KgtraceError):
    """An optional library is not installed."""


class ModelError(KgtraceError):
    """The model cannot be used at all, so the run stops."""


class ModelUnreachableError(ModelError):
    """The model's server does not answer."""


class CallError(KgtraceError):
    """One model call failed. Its case fails; the run goes on."""


class ReplyAwaitedError(Exception):
    """A request has gone into a batch file. Its case waits for the next round; the run goes on."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known words, or nothing."""
    near = difflib.get_close_matches(word, list(known), n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(map(repr, near))}?" if near else ""


def first_fault(error: "ValidationError") -> str:
    """A validation error in one line: the field, then what is wrong with it."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
