"""What `/metrics` says. It is read from plain counters when asked, so a move pays one addition."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from highwater_server.rooms.hub import Hub
from highwater_server.sockets.peer import Peers
from highwater_server.store.interface import Space

_PROBE_S = 0.25
_BUCKETS_S = (
    *(0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05),
    *(0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0),
)


def gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"highwater_{name}", meaning, value)


def counter(name: str, meaning: str, value: float) -> Metric:
    return CounterMetricFamily(f"highwater_{name}", meaning, value)


def counters(name: str, meaning: str, label: str, values: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(f"highwater_{name}", meaning, labels=[label])
    for kind, value in sorted(values.items()):
        family.add_metric([kind], value)
    return family


def space_metrics(space: Space) -> Iterable[Metric]:
    yield gauge("database_bytes", "The size of the database", space.used)
    if space.free is not None:
        yield gauge("disk_free_bytes", "What is free on the data folder's disk", space.free)


def _histogram(name: str, meaning: str) -> Histogram:
    return Histogram(f"highwater_{name}_seconds", meaning, buckets=_BUCKETS_S, registry=None)


def _buckets(histogram: Histogram) -> Metric:
    """Without the `_created` series, which the library can turn off only for a whole process."""
    [family] = histogram.collect()
    family.samples = [each for each in family.samples if not each.name.endswith("_created")]
    return family


class Metrics(Collector):
    def __init__(self, hub: Hub, peers: Peers) -> None:
        self.sources: list[Callable[[], Iterable[Metric]]] = [self._own]
        """Each is called at every reading. Another part of the server may add its own."""
        self._hub, self._peers = hub, peers
        self._commits = _histogram("commit", "How long a commit took")
        self._lateness = _histogram("loop_lag", "How late a timer ran, four times a second")
        hub.journal.on_commit = self._commits.observe
        self._set_probe()

    def close(self) -> None:
        self._probe.cancel()

    def text(self) -> bytes:
        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        return generate_latest(registry)

    def collect(self) -> list[Metric]:
        return [metric for source in self.sources for metric in source()]

    def _own(self) -> list[Metric]:
        hub, journal, peers = self._hub, self._hub.journal, self._peers
        return [
            gauge("rooms", "Rooms in memory", len(hub.rooms)),
            gauge("sockets", "Open WebSockets", len(peers.open)),
            counter("moves", "Actions applied", journal.moves),
            counter("diffs", "Diffs stored: moves, steps and every other change", journal.entries),
            counter("commits", "Commits to the store", journal.commits),
            counter("failed_commits", "Commits whose changes were dropped", journal.failures),
            _buckets(self._commits),
            _buckets(self._lateness),
            counters("dropped_sockets", "Sockets that the server ended", "reason", peers.dropped),
        ]

    def _set_probe(self) -> None:
        """On the loop's own time, since service time may be a test's."""
        due = time.perf_counter() + _PROBE_S
        self._probe = asyncio.get_running_loop().call_later(_PROBE_S, self._note_lateness, due)

    def _note_lateness(self, due: float) -> None:
        self._lateness.observe(max(0, time.perf_counter() - due))
        self._set_probe()
