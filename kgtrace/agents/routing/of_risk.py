"""Readings of questions on a patient's risks: how high, why, how they have moved, and how good the model is."""

from kgtrace.agents.routing.question import RISK, RISK_TOOLS, Question, call
from kgtrace.llm.interface import Call
from kgtrace.tools.glossary import glossary

_SCORES = ("AUROC", "Calibration", "Confidence interval", "Brier score")
_REFERENCES = ("Base rate", "Reference", "Percentile")
_CUES = ("driver", "raises", "lowers", "because")


def _take_terms(asked: Question, entries: tuple[str, ...]) -> bool:
    places = [at for at in asked.places("term") if glossary()[asked.parts[at].text].startswith(entries)]
    return bool(list(map(asked.take_at, places)))


def _listed_together(asked: Question) -> list[int]:
    """The one name, or those of one list. In "what would gout do to the risk of CKD", gout is left over."""
    places = asked.places("name")
    over = "filler she and or comma compare change of at that risk"
    if places and asked.beside(places[0], -1) == "have" and not asked.is_outcome(places[0]) and len(places) > 1:
        # "She has gout, so how likely is ...?" sets the scene.
        asked.taken.update(places[:1] if asked.is_in_record(asked.parts[places[0]].text) else ())
        return [at for at in places[1:] if asked.is_outcome(at)][:4]
    if len(places) < 2 or (all(asked.beside(at, 1, over) == "name" for at in places[:-1]) and not asked.has("given")):
        return places[:4]
    return [at for at in places if asked.is_outcome(at)][:4]


def _diseases(asked: Question, places: list[int]) -> list[str]:
    """Those named, or else those under discussion. "Kidney risk" is that of each kidney disease."""
    names = []
    for at in places:
        if asked.is_condition(name := asked.parts[at].text):
            is_organ = " " not in name and asked.beside(at, 1, "") in ("risk", "risks")
            names += (is_organ and asked.state.resources.diseases.fitted_for(name)) or [name]
            asked.take_at(at)
    asked.take("diagnoses")
    if names or asked.places("name"):
        asked.take("that")
        return list(dict.fromkeys(names))
    earlier = (str(made.arguments.get("disease") or made.arguments.get("search") or "") for made in asked.last)
    several = [name for name in dict.fromkeys(earlier) if name and asked.is_condition(name)]
    if len(several) > 1 and not asked.has("nth compare"):
        asked.take("those that")
        return several
    return [asked.subject]


def _take_setting(asked: Question) -> int | None:
    """What any question on a risk may hold. It returns the days of its horizon."""
    asked.take(f"{RISK} model last where")
    asked.take_scene()
    days: int | None = asked.value("horizon")
    return days


def _at_other_time(asked: Question, days: int | None, names: list[str]) -> list[Call]:
    """The risk tool says that the model has no such horizon."""
    is_other = days is not None and not asked.state.resources.has_horizon(days)
    return [call("risk", disease=name, days=days) for name in names if is_other]


def ranking(asked: Question) -> list[Call] | None:
    if asked.has("name nth") or asked.says("both"):
        return None
    is_open = asked.has("at_risk_of diagnoses") or (asked.says("what") and asked.says("get develop"))
    is_ranking = asked.has("risks highest lowest rank worst") or (
        not (asked.has("that those") or asked.says("another so")) and (is_open or asked.state.disease is None)
    )
    if is_cut := asked.follows("top_risks") and asked.has("above below") and asked.has("number"):
        asked.take("above below number that those")
    if not ((is_ranking or is_cut) and (asked.has(RISK) or asked.follows("top_risks summary"))):
        return None
    days, order = _take_setting(asked), "lowest" if asked.take("lowest") else None
    kind = "new onset" if asked.take("new") else "again" if asked.take("again") else None
    limit = asked.count() or (
        50 if asked.take("rank except other") or is_cut or asked.says("all every full everything") else None
    )
    asked.take("highest worst rank diagnoses summary first only")
    asked.take("that", asked.says("one ones"))
    return [call("top_risks", order=order, kind=kind, limit=limit, days=days)]


def risk(asked: Question) -> list[Call] | None:
    is_beside = _take_terms(asked, _REFERENCES) or asked.has("peers")
    goes_on = (
        asked.follows(f"{RISK_TOOLS} patients_at_risk")
        and not asked.follows("model_quality")
        and (is_beside or asked.has("compare abnormal horizon nth"))
    )
    goes_on |= asked.follows(f"{RISK_TOOLS} patients_at_risk") and asked.has("where") and bool(asked.take("change"))
    if not (asked.has(RISK) or goes_on or (asked.has("name") and (is_beside or asked.has("horizon")))):
        return None
    days = _take_setting(asked)
    names = _diseases(asked, _listed_together(asked))
    if asked.has("compare") and asked.has("that") and len(names) == 1 and not (is_beside or asked.has("patients")):
        names = list(dict.fromkeys([asked.subject, *names]))
    asked.take("patients other rank change", asked.has("peers compare rank") and asked.has("peers patients"))
    asked.take("rank", asked.has("she"))
    asked.take("change highest those", len(names) > 1 and not asked.has("modal"))
    asked.take("highest lowest", asked.says("high higher low"))
    asked.take("above below", is_beside)
    asked.take("peers compare abnormal new again first only")
    return [call("risk", disease=name, days=days) for name in names]


def _is_factor(asked: Question, place: int) -> bool:
    """With no outcome named, as in "is the gout the main driver?" and "is it because of the gout?"."""
    cues = [(at, part.tag) for at, part in enumerate(asked.parts) if part.tag in _CUES]
    is_placed = any((at < place) == (tag == "because") for at, tag in cues) or asked.says("much")
    is_compound = asked.beside(place, 1, "") == "driver" and asked.parts[place + 1].text.endswith(("ors", "ers"))
    return asked.follows(RISK_TOOLS) and is_placed and not is_compound and asked.beside(place, -1) != "of"


def explain(asked: Question) -> list[Call] | None:
    is_own_cause = asked.has("causes") and asked.has("she") and not asked.has("graph")
    if not (asked.take("why driver because raises lowers") or is_own_cause):
        return None
    # "Why does she have gout?", and a "Why?" after some other answer, are not about a risk.
    is_other = (
        asked.says("has have had did getting") if asked.has("name") else asked.last and not asked.follows(RISK_TOOLS)
    )
    if is_other and not asked.has(f"{RISK} causes driver raises lowers"):
        return None
    days, names = _take_setting(asked), asked.places("name")
    outcomes = [at for at in names if asked.is_outcome(at)] or [at for at in names if not _is_factor(asked, at)][-1:]
    factors: list[str | None] = [
        "age" if asked.take_at(at).tag == "age" else asked.parts[at].text
        for at in asked.places("name test age")
        if asked.has(" ".join(_CUES)) and at not in outcomes and asked.is_condition(asked.parts[at].text)
    ]
    is_low = asked.has("lowers") or (asked.has("why") and asked.says("low lower unlikely"))
    sides = ["for"] * (not is_low or (asked.has("raises") and asked.has("and or"))) + ["against"] * is_low
    if asked.has("highest") or asked.says("which"):
        asked.count()
    asked.take("features", asked.has(f"{RISK} driver"))
    asked.take("causes highest abnormal peers compare again new")
    asked.take("change", asked.says("up down higher lower increase reduce"))
    asked.take("other except", not factors)
    asked.take("lowest", is_low)
    subjects = _diseases(asked, outcomes)
    return _at_other_time(asked, days, subjects) or [
        call("explain", disease=name, side=side, factor=factor)
        for name in subjects
        for side in sides
        for factor in factors or [None]
    ]


def over_time(asked: Question) -> list[Call] | None:
    refers = asked.follows(RISK_TOOLS) and asked.has("that trend") and not asked.has("name diagnoses")
    has_time = asked.has("trend since_last period when visit")
    moves = has_time or (asked.has("change") and not asked.has("peers compare modal") and len(asked.places("name")) < 2)
    if (
        not ((asked.has(RISK) or refers) and moves)
        or asked.has("why driver")
        or (asked.has("risks") and not asked.has("name"))
    ):
        return None
    days = _take_setting(asked)
    asked.take("those", asked.says("which"))
    asked.take("trend change since_last period when visit compare first before highest abnormal then after_then")
    names = _diseases(asked, _listed_together(asked))
    return _at_other_time(asked, days, names) or [call("risk_over_time", disease=name) for name in names]


def changes(asked: Question) -> list[Call] | None:
    periods = [asked.parts[at].value.get("visits") for at in asked.places("period")]
    is_new = (asked.has("new") or (asked.has("compare") and periods)) and not asked.has(f"{RISK} that")
    if not (asked.has("change since_last") or is_new) or not {*periods} <= {(-1,), (-2,)} or asked.has("modal"):
        return None
    if asked.goes_on and not asked.has("change new compare"):
        return None
    asked.take("change since_last new compare period diagnoses last happened visit risks add")
    asked.take("before", asked.says("between"))
    if asked.has("risk") or (asked.has("that why driver") and asked.follows(RISK_TOOLS)):
        asked.take("risk why driver")
        return [call("changes", disease=name) for name in _diseases(asked, _listed_together(asked))]
    return [call("changes")]


def quality(asked: Question) -> list[Call] | None:
    goes_on = asked.follows("model_quality") and asked.has("compare change") and not asked.has(f"{RISK} she")
    if goes_on and asked.take("compare change") and asked.has("name that"):
        return [call("model_quality", disease=name) for name in dict.fromkeys([asked.subject, *asked.texts("name")])]
    if not (_take_terms(asked, _SCORES) | bool(asked.take("quality"))):
        return None
    asked.take(f"{RISK} model new worst highest lowest horizon count those")
    asked.take("patients", asked.says("trained training fitted validated"))
    is_of_one = not (
        asked.has("risks") or asked.says("which overall generally general") or asked.follows("top_risks summary")
    ) or asked.has("that nth")
    if asked.has("name") or (is_of_one and asked.state.disease and asked.follows(f"{RISK_TOOLS} patients_at_risk")):
        return [call("model_quality", disease=name) for name in _diseases(asked, _listed_together(asked))]
    asked.take("that diagnoses")
    return [call("model_quality")]
