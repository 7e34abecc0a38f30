"""One worker: its socket, its start and its end."""

import ipaddress
import logging
import os
import signal
import socket
from typing import TYPE_CHECKING

from handrail.errors import InputError
from handrail.server import logs
from handrail.server.access import Keys

if TYPE_CHECKING:
    from handrail.runtime.engine import Engine

log = logging.getLogger("handrail.server")


def bind(host: str, port: int, keys: Keys) -> socket.socket:
    """Takes the port before the slow start, and accepts no connection until `run`."""
    try:
        found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"The host {host!r} has no address.") from None
    family, kind, protocol, _, address = min(found, key=lambda each: each[0])
    if keys.api is None and not ipaddress.ip_address(address[0]).is_loopback:
        raise InputError(f"Set HANDRAIL_API_KEY to serve on {host!r}, which is not loopback.")
    listener = socket.socket(family, kind, protocol)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise InputError(f"Cannot serve on {host}, port {port}: {error.strerror}.") from None
    return listener


def run(engine: "Engine", keys: Keys, listener: socket.socket) -> None:
    import uvicorn

    from handrail.runtime.probing import probe
    from handrail.server.app import application

    app = application(engine, keys)
    engine.warm_up()
    logs.as_json()
    probe(engine.services.model)
    # uvicorn raises the signal again once it has drained, which would skip the closing.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    server = uvicorn.Server(
        uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            # By default uvicorn believes loopback, where a proxy may pass on what a visitor wrote.
            proxy_headers="FORWARDED_ALLOW_IPS" in os.environ,
        )
    )
    host, port = listener.getsockname()[:2]
    listener.listen(2048)
    with logs.exporting():
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        log.info("Serving on %s", url, extra={"fields": {"demo": f"{url}/demo"}})
        if keys.operator and not keys.api:
            log.warning(
                "Without HANDRAIL_API_KEY, any program on this machine can write to any "
                "conversation, and gets its slots with the reply."
            )
        server.run([listener])
    log.info("Stopped, with every turn finished.")
