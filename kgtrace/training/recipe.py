"""How a student is trained. A recipe is these settings in a YAML file."""

from pathlib import Path
from typing import Any, Literal

from kgtrace.errors import InputError, did_you_mean
from kgtrace.schema import Method, Style
from kgtrace.settings import Settings, setting

RECIPES = Path(__file__).with_name("recipes")
Examples = Literal["all", "kept", "answers", "labels"]


class Recipe(Settings):
    base: str = setting(..., "A Hugging Face id or folder to start from.", "MODEL")
    method: Method = setting("lora", "qlora holds the base in 4 bits.")
    examples: Examples = setting(
        "all",
        "all: sound rationales, and an answer for every case. kept: kept cases alone. "
        "answers: no rationale. labels: nothing from the teacher.",
    )
    style: Literal["auto"] | Style = setting("auto", "Whether it writes sentences. auto: as its teacher did.")
    train_size: int | None = setting(None, "Draw this many of the run's training pairs. [default: all]", ge=1)
    validation_size: int | None = setting(300, "At most this many validation pairs.", ge=1)
    seed: int = setting(0, "Draws the samples and the order.", ge=0, lt=2**32)
    epochs: float = setting(2, "Passes over the examples.", gt=0, le=1000)
    repeats: int = setting(
        1, "How often an epoch has each rationale. A few hundred sentences need several.", ge=1, le=20
    )
    max_steps: int | None = setting(None, "Train for this many steps, whatever the epochs.", ge=1)
    learning_rate: float | None = setting(None, "[default: by the method and the base's size]", gt=0)
    rank: int = setting(16, "The adapter's rank.", ge=1, le=512)
    visits_per_step: int = setting(1, "The batch, in each process.", ge=1)
    max_length: int = setting(2048, "Tokens of a prompt and its longest reply.", ge=160, le=32768)
    teacher_weight: float = setting(0.75, "The share of the teacher's risk in an answer, beside the label.", ge=0, le=1)
    no_per_yes: float = setting(2, "The most No rationales for each Yes.", gt=0)
    checks: int = setting(4, "How often to score on validation cases.", ge=1, le=1000)

    def rate_for(self, parameters: int) -> float:
        usual = 2e-5 if self.method == "full" else 2e-4
        return self.learning_rate or usual * (3 if parameters < 1e9 else 1)


def read_recipe(name: str | Path) -> dict[str, Any]:
    """A built-in recipe's settings, or a file's. Keys are spelled as flags are, with dashes or underscores."""
    import yaml

    built_in = {file.stem: file for file in sorted(RECIPES.glob("*.yaml"))}
    file = built_in.get(str(name).lower(), Path(name).expanduser())
    if not file.is_file():
        raise InputError(
            f"There is no recipe {str(name)!r}.{did_you_mean(str(name), built_in)} "
            f"Give a YAML file, or one of: {', '.join(built_in)}."
        )
    try:
        settings = yaml.safe_load(file.read_bytes())
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{file} is not YAML ({' '.join(str(error).split())[:160]}).") from error
    if not isinstance(settings, dict):
        raise InputError(f"{file} holds no settings. Write lines like: epochs: 2")
    settings = {str(key).lower().replace("-", "_"): value for key, value in settings.items()}
    return settings | {key: str(settings[key]).lower() for key in ("method", "examples", "style") if key in settings}
