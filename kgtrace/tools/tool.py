"""The shape of a tool, and the arguments that several have."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import cleandoc
from typing import Annotated, Any, Generic, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from kgtrace.errors import InputError, first_fault
from kgtrace.evidence.answers import Line
from kgtrace.schema import Frozen

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=600)]
Limit = Annotated[int, Field(ge=1, le=50, description="The most results to return.")]
Age = Annotated[int, Field(ge=0, le=120)]
DiseaseName = Annotated[Words, Field(description="A disease's name or code, in the user's own words.")]


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class OfDisease(Arguments):
    disease: DiseaseName


class Result(Frozen):
    """`lines` are fit to show as they are, and cite the ids of the evidence that the tool found."""

    lines: tuple[Line, ...] = Field((), exclude_if=lambda lines: not lines)


R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Tool(Generic[R]):
    """`doing` is shown while it runs."""

    name: str
    description: str
    doing: str
    arguments: type[Arguments]
    function: Callable[[Any, Any], Awaitable[R]]

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The arguments' JSON schema, with no references: a grammar nests it in another, where they would break."""
        schema = self.arguments.model_json_schema()
        shared = schema.pop("$defs", {})

        def whole(part: Any) -> Any:
            if isinstance(part, dict) and "$ref" in part:
                return whole(shared[part["$ref"].rpartition("/")[2]])
            if isinstance(part, dict):
                return {key: whole(value) for key, value in part.items() if key != "title"}
            return list(map(whole, part)) if isinstance(part, list) else part

        return dict(whole(schema))

    async def __call__(self, state: object, arguments: Mapping[str, object]) -> R:
        try:
            asked = self.arguments.model_validate(arguments)
        except ValidationError as error:
            raise InputError(f"{self.name}: {first_fault(error)}.") from error
        return await self.function(state, asked)


def tool(doing: str) -> Callable[[Callable[[Any, Any], Awaitable[R]]], Tool[R]]:
    """Makes a tool of a function of a `state` and of what was `asked`. Its docstring is what a model is told."""

    def made(function: Callable[[Any, Any], Awaitable[R]]) -> Tool[R]:
        description = cleandoc(function.__doc__ or "").replace("\n", " ")
        return Tool(function.__name__, description, doing, get_type_hints(function)["asked"], function)

    return made
