"""`serve`."""

import click

from enfilade.cli.app import home, main


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000)
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, help="Processes that answer.")
@click.option(
    "--proxy", default="127.0.0.1,::1", help="Addresses or networks whose X-Forwarded-For is believed."
)
@click.option("--rate", type=click.FloatRange(1), default=200.0, help="Requests a second from one address.")
@click.option(
    "--arrivals", type=click.FloatRange(1), default=60.0, help="New visitors a minute from one address."
)
def serve(port: int, host: str, workers: int, proxy: str, rate: float, arrivals: float) -> None:
    """Run the API, the visitor's page and the studio.

    \b
    Example:
      enfilade serve --port 8000 --workers 2
    """
    from enfilade.web.server import run

    run(home(), host, port, workers, proxy, rate, arrivals)
