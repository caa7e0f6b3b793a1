"""The command that starts the browser application."""

from contextlib import suppress
from pathlib import Path

import click

from audit.cli.common import FILE, audit_path, by_option, say
from audit.web.server import serving


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8400, show_default=True,
              metavar="N", help="0 takes any free port.")  # fmt: skip
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="0.0.0.0 lets the boards' devices in, over TLS.",
)
@click.option("--name", "names", multiple=True, metavar="HOST", help="A name that browsers use.")
@click.option("--cert", "certificate", type=FILE, help="A TLS certificate.  [default: make one]")
@click.option("--key", type=FILE, help="The certificate's key, if it is in a file of its own.")
@click.option("--tls", is_flag=True, help="Use TLS on loopback too.")
@click.option(
    "--proxy",
    metavar="URL",
    help="The https:// address of a reverse proxy, whose forwarded headers are then trusted.",
)
@click.option("--sign-out", is_flag=True, help="First withdraw every passphrase and sign-in.")
@by_option
def serve(
    port: int,
    host: str,
    names: tuple[str, ...],
    certificate: Path | None,
    key: Path | None,
    tls: bool,
    proxy: str | None,
    sign_out: bool,
    by: str | None,
) -> None:
    """Run the whole audit in a browser, with boards on screens of their own.

    It needs no internet. With no audit file yet, it starts at set-up.

    \b
    Example:
      audit serve
      audit serve --host 0.0.0.0
    """
    with serving(
        audit_path(),
        host=host,
        port=port,
        names=names,
        tls=tls,
        certificate=certificate,
        key=key,
        proxy=proxy,
        sign_out=sign_out,
        by=by,
    ) as running:
        site = running.site
        state = "" if site.opened else ", not yet set up,"
        # Scripts that start a server read its address from the first line.
        say(f"Serving {site.path}{state} at {running.url}", wrap=False)
        if site.shared_url is None:
            say("Only this computer can reach it. For boards on others, add --host 0.0.0.0.")
        if site.certificate:
            say("Browsers will warn of its certificate. Accept it only with this SHA-256:")
            say(f"  {site.certificate}", wrap=False)
        say("Next: open the administrator's link, and keep it to yourself.", bold=True)
        say(f"  {running.link}", wrap=False)
        say("Ctrl-C stops the server. Every entry is saved as it is made.")
        with suppress(KeyboardInterrupt):
            running.server.serve()
