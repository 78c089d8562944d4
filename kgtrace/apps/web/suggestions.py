"""What the question box offers as one types: questions that the chat can answer, and the ends of names."""

import re
from functools import cached_property

from kgtrace.cohort.lab_tests import lab_tests
from kgtrace.cohort.targets import usual_diseases
from kgtrace.linking.words import in_sentence
from kgtrace.tools.concepts import concepts
from kgtrace.tools.resources import ChatResources

_MOST = 6
QUESTIONS = (
    "What is this patient most at risk of?",
    "Summarise this patient",
    "What is the risk of {}?",
    "Why is the risk of {} what it is?",
    "What speaks against {}?",
    "How has the risk of {} changed over time?",
    "Has this patient ever had {}?",
    "What if this patient were 10 years older?",
    "What has changed since the last visit?",
    "Which drugs were given at the last visit?",
    "Which labs are abnormal?",
    "How many visits were there in the past year?",
    "Which patients are most at risk of {}?",
    "How many patients have {}?",
    "How accurate is the model for {}?",
    "What does new onset mean?",
)


class Suggestions:
    def __init__(self, resources: ChatResources) -> None:
        self._targets = [target.name for target in resources.targets]

    @cached_property
    def _names(self) -> list[str]:
        usual = [*(target.name for target in usual_diseases()), *(concept.name for concept in concepts().values())]
        return list(dict.fromkeys([*self._targets, *usual, *(in_sentence(t.name) for t in lab_tests().values())]))

    def after(self, typed: str, selected: str | None) -> list[str]:
        """Whole texts for the box. Questions are on the `selected` disease, or on one whose name is being typed."""
        words = re.findall(r"\w+", typed.lower())
        if not words:
            return []
        usual = [selected] if selected in self._targets else self._targets[:1]
        diseases = [*usual, *(name for name in self._targets if len(words[-1]) > 2 and _starts(name, words[-1:]))]
        questions = [question.format(name) for name in diseases for question in QUESTIONS]
        offers = [*self._completed(typed), *(question for question in questions if _starts(question, words))]
        return [offer for offer in dict.fromkeys(offers) if offer.lower() != typed.strip().lower()][:_MOST]

    def _completed(self, typed: str) -> list[str]:
        starts = [word.start() for word in re.finditer(r"\w+", typed)][-3:]
        ends = ((typed[:start], typed[start:].lower()) for start in starts if len(typed) - start > 2)
        return [before + name for before, end in ends for name in self._names if name.lower().startswith(end)][:3]


def _starts(text: str, typed: list[str]) -> bool:
    words = re.findall(r"\w+", text.lower())
    return all(any(word.startswith(start) for word in words) for start in typed)
