"""Whether a step is right about when: past or present, on which day, and how long ago."""

import calendar
import re
from collections.abc import Iterator, Sequence
from datetime import date

from kgtrace.evidence.claims.reading import COUNT, Mention, ReadStep, count_of
from kgtrace.evidence.claims.stance import EARLIER, LATER, NEGATION, is_claimed, is_denied, is_general
from kgtrace.schema import CodeEvidence, Problem, Record

_PAST = re.compile(
    r"\b(history|had|past|previous(ly)?|prior|former(ly)?|old|earlier|once|was|were|remission|used to|quit|ex"
    r"|survivor|sequelae?|late effects?|residual|after|before)\b"
)
_THIS_VISIT = r"(?:this|(?:the|his|her) (?:current|latest|present|most recent)) (?:visit|stay|admission)"
_NOW = (
    r"now|currently|today|at present|presently|still|ongoing|active|undergoing|presents?|presenting|newly"
    rf"|{_THIS_VISIT}"
)
_NOW_BEFORE = re.compile(
    rf"\b(?:{_NOW}|current|new|fresh|continu(?:es|ing)|remains|is (?:admitted|here|back|being|having)),?(?: \w+ing"
    r"| ill| sick| unwell)?"
    r"(?: (?:has|have|with|in|on|for|an?|is|was|coded|diagnosed|takes|shows|involved|suffers|from|to|treated"
    rf"|seen))* {EARLIER}"
)
# What does not last cannot be had now on the strength of an earlier code.
_PASSING = re.compile(r"(?i)\bacute\b|pneumonia|sepsis|septic|bacteremia|fracture|influenza|\bwound|shock")
_IN_THE_PRESENT = re.compile(r"\b(?:has|is in|is having|suffers from|(?:he|she) is) (?:an? )?$")
_NOW_AFTER = re.compile(
    rf"{LATER}[^§,]{{0,32}}?\b(?:{_NOW}|persists|continues|at (?:both|all|every|each)\b(?! (?:\w+ )?(?:earlier"
    r"|previous|prior)))\b"
)
_IT_STILL = re.compile(r"[^§]*\b(?:it|they|this) (?:is |are )?(?:still|now|currently|persists?|continues?)\b")
_OVER_BEFORE = re.compile(
    r"\b(?:past|former|previous|earlier|prior|old|healed|resolved|remote|(?:used to|no longer|once|formerly"
    r"|previously) \w+"
    r"|recovered from|stopped|got over|outgrown|quit|(?:come|came|is|been taken) off|cured of|history only of)"
    r"(?: an?| his| her| earlier| episode of| history of| bout of)* $"
)
_OVER_AFTER = re.compile(
    rf"{LATER}(?: complaints?| problems?| episodes?)?(?:,? (?:which|that|but it|but this|though it|although it"
    rf"|since|now|long since))?[^§,]{{0,28}}?\b"
    r"(?:resolved|cleared|healed|in remission|in the past|no longer|ago|previously|a past|is over|has ended"
    r"|has gone|behind (?:him|her)|of the past|stopped|discontinued|cured|healed"
    r"|(?:only )?(?:at|from|on|to|during|in) (?:only )?(?:an|the|a|one|his|her) (?:earlier|previous|prior|past"
    r"|first) (?:visit|admission|stay))"
)
_ENDED = re.compile(
    r"resolved|cleared|healed|remission|no longer|former|used to|recovered|stopped|only|past|over|ended|gone"
    r"|behind|once|grown|quit|off|cured|discontinued|^ex-"
)
_AGAIN = re.compile(r"\b(?:(?:coded|recorded) (?:again|repeatedly|more than once)|(?:has|have|had) recurred)\b")
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
DATE = re.compile(
    rf"(?i)\b\d{{4}}-\d\d(?:-\d\d)?\b|\b(?:(?P<first>\d\d?) )?(?P<month>{'|'.join(_MONTHS)})(?: (?P<day>\d\d?),)?"
    r"(?: of)? (?P<year>\d{4})|(?:(?<=\bin )|(?<=since )|(?<=from )|(?<=until ))(?:19|2\d)\d\d\b(?!-)"
    rf"|(?<=\bin )(?P<alone>{'|'.join(_MONTHS)})\b(?! \d)"
)
_DAYS = {"day": 1, "week": 7, "month": 30.4, "year": 365, "decade": 3650}
SPAN = re.compile(
    rf"(?i)\b(?:({COUNT}|an?) )?({'|'.join(_DAYS)})(s?) (?:ago|apart|earlier|before|previously|later|back)\b"
    rf"|\b(?:for|over) (?:the (?:past|last) )({COUNT}) ({'|'.join(_DAYS)})(s?)|\bfor ({COUNT}) ({'|'.join(_DAYS)})"
    r"(s?)\b"
    rf"|\blast ()(week|month|year|spring|summer|autumn|fall|winter|{'|'.join(_MONTHS)})()\b"
)


def check_timing(step: ReadStep) -> Iterator[Problem]:
    for mention in step.mentions:
        codes = step.codes_of(mention.thing)
        # The name may also be that of a path's end, and then says nothing of the code.
        is_of_code = codes and (is_claimed(mention) or not step.sources.of_target.are(mention.thing))
        if is_of_code and not is_denied(mention):
            yield from _tense(step, mention, codes)
    smokes = any(
        code.status == "current" and code.when == "index" and re.match(r"(?i)nicotine|tobacco", code.title or "")
        for code in step.codes
    )
    if smokes and (gave_up := re.search(r"(?i)\b(?:ex-|former |past )smoker", step.text)):
        yield step.problem("present-read-as-past", f"says {gave_up[0]!r}, but smoking is coded at this visit")
    again = _AGAIN.search(text := step.text.lower())
    if again and step.codes and not re.search(r"\b(?:not|never|be|being|if)\b[^,]{0,20}$", text[: again.start()]):
        is_now = re.match(rf" (?:at )?(?:{_NOW})", text[again.end() :])
        visits = {ago for code in step.codes for ago in code.visits_ago}
        if len(visits) < 2 or (is_now and 0 not in visits):
            yield step.problem("past-read-as-present", f"says {again[0]!r}, which is not so of what it cites")
    yield from _dates(step)


def _tense(step: ReadStep, mention: Mention, codes: list[CodeEvidence]) -> Iterator[Problem]:
    name = repr(mention.thing.text)
    now = (
        _NOW_BEFORE.search(mention.clause_before)
        or _NOW_AFTER.search(mention.clause_after)
        or _IT_STILL.match(mention.after)
    )
    is_now = (
        now
        and not NEGATION.search(now[0])
        and not (is_general(mention) and not is_claimed(mention) and "visit" not in now[0])
    )
    over = _OVER_BEFORE.search(mention.before) or _OVER_AFTER.search(mention.after)
    is_in = mention.before.endswith(" is in ")
    is_passing = all(code.when == "earlier" and (is_in or _PASSING.search(code.title or "")) for code in codes)
    if is_passing and not step.sources.chart.record.at and _IN_THE_PRESENT.search(mention.before) and not over:
        yield step.problem("past-read-as-present", f"gives the patient {name} now, but it was coded only earlier")
    is_timed = not (step.sources.chart.record.at or codes[0].measured)
    if all(code.status == "history" for code in codes):
        is_current = re.search(r"\b(?:current|ongoing|active|continu\w+) $", mention.before)
        if is_current or ((is_now or is_claimed(mention)) and not _PAST.search(mention.sentence)):
            yield step.problem("past-read-as-present", f"gives the patient {name} now, which the record codes as past")
    elif (
        is_now
        and now
        and not (over and _ENDED.search(over[0]))
        and not _PAST.search(now[0].replace("was", "").replace("were", ""))
    ):
        if (
            is_timed
            and all(code.when == "earlier" for code in codes)
            and not re.search(r"\b(?:earlier|previous|prior|past) $", mention.before)
        ):
            yield step.problem("past-read-as-present", f"places {name} at this visit, but it was coded only earlier")
    elif over:
        present = [code for code in codes if code.when == "index" and code.status in ("current", "treatment")]
        # In "asthma and used tobacco in the past", the time is the tobacco's alone.
        between = re.sub(r"(?:,| and| or) §", "", over[0]).removeprefix(", but")
        is_open = re.search(r"\b(?:may|might|could|not|and|or|but)\b", between)
        is_open = is_open or re.search(r"(?<!achieved )remission", codes[0].title or "")
        is_wrong = _ENDED.search(over[0]) or all(code.visits == 1 for code in present)
        if is_timed and len(present) == len(codes) and is_wrong and not is_open:
            yield step.problem("present-read-as-past", f"places {name} in the past, but it is coded at this visit")


def _days_of(codes: Sequence[CodeEvidence], record: Record) -> set[str]:
    days = {record.dates[ago] for code in codes for ago in code.visits_ago if ago < len(record.dates)}
    days |= {code.measured.time for code in codes if code.measured} | {code.last_on or "" for code in codes}
    return {day for day in days if re.fullmatch(r"\d{4}-\d\d-\d\d", day)}


def _dates(step: ReadStep) -> Iterator[Problem]:
    """A time belongs to the codes that its own sentence names, or else to any that the step cites."""
    record = step.sources.chart.record
    index = record.at or next(iter(record.dates), None)
    for sentence in step.sentences:
        for found in (*DATE.finditer(sentence), *SPAN.finditer(sentence)):
            days = _days_of(step.codes_near(sentence, found.start()) or step.codes, record)
            if found.re is DATE:
                days |= {index} if index and (step.absent or not days) else set()
                is_right = any(re.match(_in_digits(found), day) for day in days) or (
                    found[0] in step.lines and not days
                )
            else:
                is_right = _is_span(found, days, index) or bool(
                    re.search(r"(?i)\b(?:often|may|can|people)\b", sentence[: found.start()])
                )
            if not is_right:
                yield step.problem("wrong-date", f"says {found[0]!r}, which is not so in what it cites")


def _in_digits(found: re.Match[str]) -> str:
    if found["alone"]:
        return rf"\d+-{_MONTHS.index(found['alone'].lower()) + 1:02}"
    if not found["month"]:
        return found[0]
    day = found["first"] or found["day"]
    return f"{found['year']}-{_MONTHS.index(found['month'].lower()) + 1:02}" + (f"-{int(day):02}" if day else "")


def _is_span(found: re.Match[str], days: set[str], index: str | None) -> bool:
    if not index or not re.fullmatch(r"\d{4}-\d\d-\d\d", index):
        return False
    groups = found.groups()
    count, unit, plural = next(groups[n : n + 3] for n in range(0, len(groups), 3) if groups[n + 1])
    size, is_between = _DAYS.get(unit.lower(), 365), re.search(r"(?i)apart|later|earlier|before", found[0])
    ends = {index, *days} if is_between else {index}
    gaps = [abs((date.fromisoformat(end) - date.fromisoformat(day)).days) / size for end in ends for day in days]
    if count and count.lower() not in ("a", "an"):
        return any(abs(gap - count_of(count)) <= max(0.75, count_of(count) / 5) for gap in gaps)
    return any(gap >= 1.5 if plural else 0.2 <= gap <= 2 for gap in gaps)
