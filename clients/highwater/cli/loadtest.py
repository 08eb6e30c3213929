"""`highwater loadtest`."""

import contextlib
import itertools
import json
import time

import click
from prometheus_client.parser import text_string_to_metric_families

from highwater.cli.common.runtime import run_with_many_sockets
from highwater.client.network import DEFAULT_SERVER
from highwater.client.rest import Client
from highwater.tools.loadtest.load import Figures, Load, several_at_once
from highwater.tools.loadtest.scripts import script
from highwater.tools.loadtest.targets import Highwater
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.values import Map

_BOARDS = 4
_BUSY = 0.9
_LIMITS_ADVICE = "For a larger test, start the server with --no-rate-limits."


@click.command()
@click.option(
    "--server", envvar="HIGHWATER_SERVER", default=DEFAULT_SERVER, show_default=True, metavar="URL"
)
@click.option("--duels", type=click.IntRange(1, 10_000), default=200, show_default=True)
@click.option(
    "--watchers", type=click.IntRange(0, 10_000), default=0, help="Spectators for each duel."
)
@click.option(
    "--rate",
    type=click.IntRange(1, 1_000_000),
    help="Moves a second, in all.  [default: as fast as the server answers]",
)
@click.option(
    "--seconds",
    type=click.IntRange(1, 600),
    default=10,
    show_default=True,
    help="It ends sooner if the games do, after about 750 moves each.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def loadtest(
    *, server: str, duels: int, watchers: int, rate: int | None, seconds: int, as_json: bool
) -> None:
    """Measure a server of your own under many duels. Their rooms are deleted afterwards."""
    click.echo(f"Opening {duels:,} duels on {duels * (2 + watchers):,} sockets…", err=True)
    try:
        report = run_with_many_sockets(_measure(server, duels, watchers, rate, seconds))
    except OSError as error:
        cause = error.strerror or str(error) or "the server did not answer in time"
        raise click.ClickException(f"{cause}. {_LIMITS_ADVICE}") from None
    except Refusal as refusal:
        if refusal.code == Code.RATE_LIMITED:
            raise click.ClickException(f"{refusal}. {_LIMITS_ADVICE}") from None
        raise
    click.echo(json.dumps(report) if as_json else _describe(report, rate))
    if report["unanswered"] or report["lost_sockets"]:
        raise click.exceptions.Exit(1)


async def _measure(server: str, duels: int, watchers: int, rate: int | None, seconds: int) -> Map:
    async with Client(server) as client:
        await client.info()
        target = Highwater(client)
        load = Load(target)
        try:
            scripts = itertools.cycle([script(seed) for seed in range(min(duels, _BOARDS))])
            await load.open_rooms(itertools.islice(scripts, duels), watchers)
            click.echo(f"Playing for up to {seconds} s…", err=True)
            before, own_before = await _process_figures(client), time.process_time()
            figures = await load.play(seconds=seconds, rate=rate)
            own_cpu_s, after = time.process_time() - own_before, await _process_figures(client)
        finally:
            load.close()
            with contextlib.suppress(Refusal):
                await several_at_once(lambda r: client.delete_room(*r), target.host_tokens.items())
    if not figures.moves:
        raise click.ClickException("the server answered no move; is it the same release as this?")
    return _report(figures, own_cpu_s, before, after)


async def _process_figures(client: Client) -> dict[str, float]:
    """Empty where a proxy hides the metrics, or the server's system does not give them."""
    try:
        families = text_string_to_metric_families(await client.metrics())
        return {sample.name: sample.value for family in families for sample in family.samples}
    except (Refusal, ValueError):
        return {}


def _report(figures: Figures, own_cpu_s: float, before: Map, after: Map) -> Map:
    cpu = "process_cpu_seconds_total"
    return {
        "seconds": figures.seconds,
        "moves": figures.moves,
        "frames": figures.frames,
        "bytes_per_frame": figures.frame_bytes / figures.frames,
        "latency_ms": {f"p{p}": figures.latency_ms(p) for p in (50, 90, 99, 100)},
        "unanswered": figures.unanswered,
        "lost_sockets": figures.lost_sockets,
        "server_cpu_s": after[cpu] - before[cpu] if cpu in before and cpu in after else None,
        "server_memory_bytes": after.get("process_resident_memory_bytes"),
        "generator_cpu_s": own_cpu_s,
    }


def _describe(report: Map, rate: int | None) -> str:
    seconds, moves, latency = report["seconds"], report["moves"], report["latency_ms"]
    rows = {
        "Moves": f"{moves:,} in {seconds:.1f} s: {moves / seconds:,.0f} a second",
        "Frames": f"{report['frames'] / seconds:,.0f} a second, "
        f"of {report['bytes_per_frame']:.0f} bytes on average",
        "Move to opponent": f"median {latency['p50']:.1f} ms, 99% within {latency['p99']:.1f} ms, "
        f"slowest {latency['p100']:.1f} ms",
        "Faults": f"{report['unanswered']} unanswered moves, {report['lost_sockets']} lost sockets",
    }
    if (cpu_s := report["server_cpu_s"]) is not None:
        rows["Server"] = (
            f"{cpu_s / seconds:.0%} of a core, {cpu_s / moves * 1e6:,.0f} µs a move, "
            f"{report['server_memory_bytes'] / 2**20:,.0f} MiB"
        )
    lines = [f"{label:<18}{text}" for label, text in rows.items()]
    if rate is not None and moves / seconds < _BUSY * rate:
        lines.append(f"That is short of the {rate:,} moves a second that you asked for.")
    if report["generator_cpu_s"] > _BUSY * seconds:
        lines.append("This command used a whole core itself, so the server may be able to do more.")
    return "\n".join(lines)
