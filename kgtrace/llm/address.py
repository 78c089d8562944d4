"""Which model a name means, where it runs, and whether patient data may go there."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

from kgtrace.errors import InputError
from kgtrace.files.hosts import require_allowed

NO_MODEL = "none"
_SERVERS = {
    "openai": "https://api.openai.com/v1",
    "vllm": "http://127.0.0.1:8000/v1",
    "ollama": "http://127.0.0.1:11434/v1",
}
_DEPLOYMENTS, _AZURE_VERSION = "/openai/deployments/", "2025-04-01-preview"


@dataclass(frozen=True)
class Address:
    """`urls` are the model's replicas. One that runs in this process has none."""

    provider: str
    name: str
    urls: tuple[str, ...] = ()
    key: str | None = field(default=None, repr=False)
    key_variable: str = ""
    allow_remote: tuple[str, ...] = ()

    @property
    def url(self) -> str | None:
        return self.urls[0] if self.urls else None


PROVIDERS = ("hf", *_SERVERS)


def named(model: str) -> Address | None:
    """Read a model's name as Inspect spells it. It has no place yet."""
    if model in (NO_MODEL, "none/none"):
        return None
    provider, _, name = model.partition("/")
    if not name or provider not in PROVIDERS:
        raise InputError(
            f"Unknown model {model!r}. Write hf/<id or folder> to run one here; vllm/<name>, ollama/<name> "
            "or openai/<name> (with --base-url for any compatible server); or none."
        )
    return Address(provider, name)


def locate(
    model: str, base_url: str | Sequence[str] | None = None, allow_remote: Collection[str] = ()
) -> Address | None:
    """Where the model of this name runs. Refuses another machine that the user has not named."""
    if (address := named(model)) is None:
        return None
    provider, name = address.provider, address.name
    if provider == "hf":
        if base_url:
            raise InputError(f"{model} runs in this process, so --base-url has no use. Write vllm/{name}.")
        return address
    given = base_url or os.environ.get(f"{provider.upper()}_BASE_URL") or _SERVERS[provider]
    urls = [url.strip() for entry in ([given] if isinstance(given, str) else given) for url in entry.split(",")]
    hosts = list(map(host_in, urls))
    if provider == "ollama" and name.endswith((":cloud", "-cloud")):
        hosts.append("ollama.com")  # Ollama forwards these, and others that `check_forwarding` finds.
    for host in hosts:
        require_allowed(model, host, allow_remote)
    variable = f"{provider.upper()}_API_KEY"
    if provider == "openai" and all(map(_is_azure, urls)):
        name = name.removeprefix("azure/")
        variable = "AZURE_OPENAI_API_KEY" if os.environ.get("AZURE_OPENAI_API_KEY") else variable
    roots = tuple(dict.fromkeys(map(_api_root, urls)))
    return Address(provider, name, roots, os.environ.get(variable), variable, tuple(allow_remote))


def _is_azure(url: str) -> bool:
    return host_in(url).endswith((".azure.com", ".azure.us", ".azure.cn")) or _DEPLOYMENTS in url


def _api_root(url: str) -> str:
    """Also reads the addresses that Azure's portal shows: a resource's own, and that of a deployment's chat."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query, keep_blank_values=True))
    if query.keys() - {"api-version"}:
        raise InputError("After its ?, a server's address may hold only api-version. Put a key in the environment.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or ("/openai/v1" if _is_azure(url) else "/v1")
    if _DEPLOYMENTS in path:
        query.setdefault("api-version", os.environ.get("OPENAI_API_VERSION") or _AZURE_VERSION)
    return urlunsplit((parts.scheme, parts.netloc, path, urlencode(query), ""))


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
