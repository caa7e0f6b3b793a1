"""Which names a server answers to, and whether other devices can reach it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from audit.errors import AuditError

_LOCAL = ("localhost", "127.0.0.1")
_HTTPS = 443


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)
    return None


@dataclass(frozen=True)
class Reach:
    names: tuple[str, ...]  # The first is the one to print.
    loopback: bool

    def url(self, port: int, *, tls: bool) -> str:
        return f"{'https' if tls else 'http'}://{self.names[0]}:{port}"


def reach_of(host: str, names: Sequence[str] = (), own: Sequence[str] = ()) -> Reach:
    """`own` is this computer's addresses. Any name but localhost is taken to be on a network."""
    for name in (host, *names):
        # Werkzeug's check of the Host header cannot match an IPv6 address.
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", name, re.ASCII | re.IGNORECASE):
            raise AuditError(
                f'"{name}" is not an IPv4 address or a host name. Give one such as 192.168.1.20, '
                "with any port under --port."
            )
    host = host.lower()
    address = as_address(host)
    loopback = address.is_loopback if address else host == "localhost"
    found = [host, *_LOCAL] if loopback else [host]
    if address and address.is_unspecified:
        ranked = sorted(map(ip_address, own), key=lambda a: (a.is_loopback, a.is_link_local))
        found = [*map(str, ranked), *_LOCAL]
    return Reach(tuple(dict.fromkeys([*map(str.lower, names), *found])), loopback)


class PublicAddress(NamedTuple):
    """Where browsers find a reverse proxy, which passes their requests on."""

    host: str
    port: int

    @property
    def url(self) -> str:
        return f"https://{self.host}" if self.port == _HTTPS else f"https://{self.host}:{self.port}"


def public_address(url: str) -> PublicAddress:
    parts = re.fullmatch(r"https://([a-z0-9][a-z0-9.-]*)(?::([0-9]{1,5}))?/?", url.lower())
    if not parts:
        raise AuditError(
            f'"{url}" cannot be the address of a proxy.',
            "Give https:// and its host name, with no path: https://audit.example.org.",
        )
    return PublicAddress(parts[1], int(parts[2] or _HTTPS))


def own_addresses() -> list[str]:
    import ifaddr

    ips = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return [ip for ip in ips if isinstance(ip, str)]  # It gives IPv6 addresses as tuples.
