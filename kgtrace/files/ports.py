"""The servers that kgtrace starts listen on this machine alone."""

import os
import socket

from kgtrace.errors import InputError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"Port {port} on {HOST} cannot be used ({cause}). Choose another --port.") from error
