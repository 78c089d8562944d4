"""Which model a name means, where it runs, and whether patient data may go there."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kgtrace.errors import InputError
from kgtrace.files.hosts import require_allowed

NO_MODEL = "none"
_SERVERS = {
    "openai": "https://api.openai.com/v1",
    "vllm": "http://127.0.0.1:8000/v1",
    "ollama": "http://127.0.0.1:11434/v1",
}


@dataclass(frozen=True)
class Address:
    """`urls` are the model's replicas. One that runs in this process has none."""

    provider: str
    name: str
    urls: tuple[str, ...] = ()
    key: str | None = field(default=None, repr=False)

    @property
    def url(self) -> str | None:
        return self.urls[0] if self.urls else None


PROVIDERS = ("hf", *_SERVERS)


def locate(
    model: str, base_url: str | Sequence[str] | None = None, allow_remote: Collection[str] = ()
) -> Address | None:
    """Read a model's name as Inspect spells it. Refuses another machine that the user has not named."""
    if model in (NO_MODEL, "none/none"):
        return None
    provider, _, name = model.partition("/")
    if not name or provider not in PROVIDERS:
        raise InputError(
            f"Unknown model {model!r}. Write hf/<id or folder> to run one here; vllm/<name>, ollama/<name> "
            "or openai/<name> (with --base-url for any compatible server); or none."
        )
    if provider == "hf":
        if base_url:
            raise InputError(f"{model} runs in this process, so --base-url has no use. Write vllm/{name}.")
        return Address(provider, name)
    given = base_url or os.environ.get(f"{provider.upper()}_BASE_URL") or _SERVERS[provider]
    urls = [url.strip() for entry in ([given] if isinstance(given, str) else given) for url in entry.split(",")]
    hosts = list(map(host_in, urls))
    if provider == "ollama" and name.endswith((":cloud", "-cloud")):
        hosts.append("ollama.com")  # The local daemon forwards these.
    for host in hosts:
        require_allowed(model, host, allow_remote)
    roots = (url.rstrip("/") + ("" if urlsplit(url).path.strip("/") else "/v1") for url in urls)
    return Address(provider, name, tuple(dict.fromkeys(roots)), os.environ.get(f"{provider.upper()}_API_KEY"))


def host_in(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.port != 0 and "\\" not in url
    except ValueError:
        sound = False
    if "@" in url:
        raise InputError("The server's address holds a user or a password. Put a key in the environment instead.")
    if not sound or not parts.hostname:
        raise InputError(f"{url!r} is no server address. Write it like http://127.0.0.1:8000/v1.")
    return parts.hostname


def size_in_name(name: str) -> int | None:
    size = re.search(r"(?<![a-z0-9.])(\d+(?:\.\d+)?)([mb])(?![a-z])", name.lower())
    return int(float(size[1]) * {"m": 1e6, "b": 1e9}[size[2]]) if size else None
