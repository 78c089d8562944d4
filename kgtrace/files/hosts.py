"""The rule on where patient data may go: this machine, or one that the user has named."""

import ipaddress
from collections.abc import Collection

from kgtrace.errors import InputError


def is_allowed(host: str, allow_remote: Collection[str]) -> bool:
    return _is_this_machine(host) or host in {allowed.strip().lower() for allowed in allow_remote}


def require_allowed(sender: str, host: str, allow_remote: Collection[str]) -> None:
    if not is_allowed(host, allow_remote):
        raise InputError(
            f"{sender} would send patient data to {host}, which is not this machine. If your data "
            f"agreement allows that (PhysioNet's forbids third-party services), pass --allow-remote {host} "
            f"(in Inspect, -T allow_remote={host})."
        )


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
