"""What clinicians call a condition, and the name that it has in the targets, a graph or ICD."""

from pathlib import Path

import yaml

_LISTS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
SAME: dict[str, str] = {short: name for name, shorts in _LISTS.items() for short in shorts}
