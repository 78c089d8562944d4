"""The rest of a record, ranked and bounded, for a model that reads whole sentences."""

from kgtrace.cohort.lab_tests import find_test
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.ledger import Ledger
from kgtrace.evidence.paths import strength
from kgtrace.evidence.subject import Subject
from kgtrace.linking.titles import ILLNESS_STATUSES
from kgtrace.schema import Event, Evidence, Kind, Link

# About 3,000 tokens. The `record` tool reaches what a longer record has besides.
MOST_CODES = 80
# The kinds take turns in these shares, so that a hundred laboratory values cannot hide the drugs.
_SHARES: dict[Kind, int] = {"diagnosis": 6, "measurement": 3, "drug": 2, "procedure": 1}
# These are of use even where they are normal.
_PANEL = ("39156-5", "8480-6", "2160-0", "2345-7", "4548-4", "2093-3", "718-7", "777-3")
Entry = tuple[Event, Link]


def with_whole_record(evidence: Evidence, chart: Chart, subject: Subject) -> Evidence:
    """Within a kind, what the graph ties to the target comes first; then illnesses and abnormal values, by recency."""

    def rank(entry: Entry) -> tuple[bool, float, int, bool]:
        event, link = entry
        tie = max(map(strength, subject.routes(event, link, chart.record)), default=0)
        return subject.bearing(event, link).role == "other", -tie, -_weight(event, link), event.when != "index"

    ledger, shown = Ledger(subject.target, evidence), {(code.system, code.code) for code in evidence.codes}
    rest = sorted((entry for entry in chart.entries if (entry[0].system, entry[0].code) not in shown), key=rank)
    by_kind = [[entry for entry in rest if entry[0].kind == kind] for kind in _SHARES]
    turns = [(n / share, k, n) for k, share in enumerate(_SHARES.values()) for n in range(len(by_kind[k]))]
    for kind, place in sorted(turn[1:] for turn in sorted(turns)[: max(MOST_CODES - len(shown), 0)]):
        ledger.code(*by_kind[kind][place])
    return ledger.evidence()


def _weight(event: Event, link: Link) -> int:
    if not event.measured:
        return link.status in ILLNESS_STATUSES
    test, is_abnormal = find_test(event.system, event.code), event.measured.level in ("high", "low")
    return 4 * bool(test and test.code in _PANEL) + 2 * is_abnormal + bool(test)
