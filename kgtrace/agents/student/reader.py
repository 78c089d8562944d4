"""Fits a view to one tokenizer, in the same way for training and for serving."""

from typing import TYPE_CHECKING

from kgtrace.agents.student.view import View
from kgtrace.llm.chat import defused
from kgtrace.llm.interface import Message
from kgtrace.schema import Style

if TYPE_CHECKING:
    from tokenizers import Tokenizer

REPLY_TOKENS: dict[Style, int] = {"choices": 80, "prose": 600}
# Room for what a chat template adds around the prompt.
TEMPLATE_TOKENS = 64
PROBE = [
    Message(role="user", content="Age 60, 1 visit, 1 code\nC1 gout now\nNext visit: gout\nC1 is it now\nYes or No?")
]


class Reader:
    def __init__(self, tokenizer: "Tokenizer", max_length: int) -> None:
        self._tokenizer, self._max_length = tokenizer, max_length
        self._specials = [token.content for token in tokenizer.get_added_tokens_decoder().values()]

    def count(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def plain(self, text: str) -> str:
        return defused(text, self._specials)

    def prompt(self, view: View, is_high: bool | None = None) -> list[Message]:
        return [Message(role="user", content=self.plain(view.prompt(is_high)[0].content))]

    def fitted(self, view: View) -> View | None:
        """It leaves room for the longest reply, so the prompt does not depend on what the teacher wrote."""
        room = self._max_length - REPLY_TOKENS[view.style] - TEMPLATE_TOKENS
        return view.within(lambda shorter: self.count(self.prompt(shorter, True)[0].content) <= room)
