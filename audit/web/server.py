"""The production server: Cheroot, which needs no other process and does TLS itself."""

import os
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cheroot import wsgi
from cheroot.server import HTTPConnection, HTTPRequest
from cheroot.ssl.builtin import BuiltinSSLAdapter
from werkzeug.middleware.proxy_fix import ProxyFix

from audit.errors import AuditError
from audit.web.access import LARGEST_UPLOAD, LARGEST_WITH_RECORDS
from audit.web.addresses import own_addresses, public_address, reach_of
from audit.web.app import create_app
from audit.web.site import Site
from audit.workflow import sign_ins
from audit.workflow.locations import Location

_THREADS = 64
_CONNECTIONS = 400  # With one for each thread, under the 512 that Windows can watch.
_USE_TLS = b"HTTP/1.0 400 Bad Request\r\n\r\nStart the address with https://\r\n"


class _Tls(BuiltinSSLAdapter):
    """Cheroot shakes hands in the one thread that accepts, where a silent device stalls all."""

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _Exchange(HTTPRequest):
    def send_headers(self) -> None:
        """To keep a connection, Cheroot reads into memory whatever was sent and not wanted."""
        if getattr(self.rfile, "remaining", 0) > LARGEST_UPLOAD:
            self.close_connection = True
        super().send_headers()


class _Connection(HTTPConnection):
    RequestHandlerClass = _Exchange


class _TlsConnection(_Connection):
    def communicate(self) -> Any:
        """Return whether to keep the connection, which then waits without a thread."""
        if self.socket.version() is not None:
            return super().communicate()  # type: ignore[no-untyped-call]
        try:
            self.socket.do_handshake()
        except OSError as error:  # Most often a browser that has yet to accept the certificate.
            if getattr(error, "reason", "") == "HTTP_REQUEST":
                with suppress(OSError):
                    socket.socket.sendall(self.socket, _USE_TLS)
            return False
        return True


class _Server(wsgi.Server):
    ConnectionClass = _Connection

    def process_conn(self, conn: HTTPConnection) -> None:
        """Browsers open spare connections and say nothing. One gets a thread only once it talks."""
        if conn.last_used is None and self.can_add_keepalive_connection:
            self.put_conn(conn)
        else:
            super().process_conn(conn)


@dataclass(frozen=True, kw_only=True)
class Serving:
    server: wsgi.Server
    site: Site
    url: str
    link: str  # The administrator's.


def _adapter(certificate: Path, key: Path | None) -> _Tls:
    try:
        return _Tls(str(certificate), str(key or certificate))
    except OSError as error:
        raise AuditError(
            f"{certificate} and its key cannot be used ({error.strerror}). Give both in PEM form "
            "with --cert and --key, or leave both out to have a certificate made."
        ) from error


@contextmanager
def serving(
    path: Location,
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    names: Sequence[str] = (),
    tls: bool = False,
    certificate: Path | None = None,
    key: Path | None = None,
    proxy: str | None = None,
    sign_out: bool = False,
    by: str | None = None,
) -> Iterator[Serving]:
    """Yield a server that is listening. It answers while its `serve` method runs."""
    if key and not certificate:
        raise AuditError("--key goes with a certificate. Give that too, with --cert.")
    public = public_address(proxy) if proxy else None
    site, reach = Site(path, by), reach_of(host, names, own_addresses())
    if isinstance(path, Path) and not path.absolute().parent.is_dir():
        raise AuditError(
            f"The folder of {path} does not exist. Make it, or name another with --db."
        )
    if site.opened and sign_out:
        sign_ins.revoke(site.file)
    tls = tls or bool(certificate) or not reach.loopback
    if tls and not certificate:
        from audit.web.certificates import own_certificate

        certificate = path.with_name(f"{path.name}.tls.pem")
        made = own_certificate(certificate, reach.names)
        site.certificate = "" if public else made  # Browsers see only a proxy's own.
    server = _Server(
        (host, port),
        None,
        numthreads=_THREADS,
        server_name="audit",
        request_queue_size=_CONNECTIONS,
        timeout=20,
        shutdown_timeout=2,
    )
    server.keep_alive_conn_limit = _CONNECTIONS
    server.max_request_header_size = 64_000
    # Below this, the refusal is a proper page.
    server.max_request_body_size = 2 * LARGEST_WITH_RECORDS
    if certificate:
        server.ssl_adapter, server.ConnectionClass = _adapter(certificate, key), _TlsConnection
    try:
        server.prepare()
    except (OSError, ValueError) as error:
        raise AuditError(
            f"Port {port} on {host} is in use, or is not this computer's to serve on. "
            "Choose another with --port, or check --host."
        ) from error
    try:
        if os.name != "nt":  # Cheroot omits this for port 0, and a restart would find it taken.
            server.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        port = int(server.bind_addr[1])
        url = reach.url(port, tls=tls)
        if public:
            site.shared_url = public.url
            # By the proxy's port, so that every server behind it knows a browser by one cookie.
            app = create_app(site, hosts=[public.host, *reach.names], port=public.port, tls=True)
            server.wsgi_app = ProxyFix(app, x_for=1, x_proto=1, x_host=1)
        else:
            site.shared_url = None if reach.loopback else url
            server.wsgi_app = create_app(site, hosts=reach.names, port=port, tls=tls)
        link = f"{site.shared_url or url}/sign-in?key={site.new_link_key()}"
        yield Serving(server=server, site=site, url=url, link=link)
    finally:
        server.stop()
