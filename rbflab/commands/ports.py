"""Refuse a port that was asked for and cannot be had. The servers would quietly take another."""

import errno

from rbflab.commands import Parser


def require_free_port(server_options: list[str]) -> None:
    """Check the `--port` among a server's options, unless they say how many others to try."""
    from tornado.netutil import bind_sockets

    parser = Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--port", type=int)
    parser.add_argument("--ip", "--ServerApp.ip", "--Voila.ip", default="localhost")
    parser.add_argument("--port-retries", "--ServerApp.port_retries", "--Voila.port_retries")
    asked = parser.parse_known_args(server_options)[0]
    if asked.port is None or asked.port_retries:
        return
    if not 0 <= asked.port <= 65535:
        raise ValueError(f"--port must be from 0 to 65535, not {asked.port}.")
    try:
        for listener in bind_sockets(asked.port, "" if asked.ip == "*" else asked.ip):
            listener.close()
    except OSError as error:
        why = "is in use" if error.errno == errno.EADDRINUSE else f"is refused ({error.strerror})"
        raise ValueError(f"port {asked.port} {why}; choose another --port.") from None
