"""What `/metrics` says. It is read from plain counters when asked, so a move pays one addition."""

import asyncio
import itertools
import time
from collections.abc import Callable, Iterable, Mapping

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from highwater_server.histogram import BOUNDS_S, Histogram
from highwater_server.rooms.hub import Hub
from highwater_server.sockets.peer import Peers

_PROBE_S = 0.25


def gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"highwater_{name}", meaning, value)


def counter(name: str, meaning: str, value: float) -> Metric:
    return CounterMetricFamily(f"highwater_{name}", meaning, value)


def counters(name: str, meaning: str, label: str, values: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(f"highwater_{name}", meaning, labels=[label])
    for kind, value in sorted(values.items()):
        family.add_metric([kind], value)
    return family


def histogram(name: str, meaning: str, durations: Histogram) -> Metric:
    bounds = [*map(str, BOUNDS_S), "+Inf"]
    buckets = list(zip(bounds, itertools.accumulate(durations.counts), strict=True))
    return HistogramMetricFamily(f"highwater_{name}_seconds", meaning, buckets, durations.total_s)


class Metrics(Collector):
    def __init__(self, hub: Hub, peers: Peers) -> None:
        self.sources: list[Callable[[], Iterable[Metric]]] = [self._own]
        """Each is called at every reading. Another part of the server may add its own."""
        self._hub, self._peers = hub, peers
        self._lateness = Histogram()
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
            histogram("commit", "How long a commit took", journal.durations),
            histogram("loop_lag", "How late a timer ran, four times a second", self._lateness),
            counters("dropped_sockets", "Sockets that the server ended", "reason", peers.dropped),
        ]

    def _set_probe(self) -> None:
        """On the loop's own time, since service time may be a test's."""
        due = time.perf_counter() + _PROBE_S
        self._probe = asyncio.get_running_loop().call_later(_PROBE_S, self._note_lateness, due)

    def _note_lateness(self, due: float) -> None:
        self._lateness.add(max(0, time.perf_counter() - due))
        self._set_probe()
