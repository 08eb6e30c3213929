"""A site's dealings with the other nodes."""

from prometheus_client.core import Metric

from highwater_server.cluster.bus import Bus, Channel
from highwater_server.cluster.calls import Calls
from highwater_server.cluster.guests import Guests
from highwater_server.cluster.relay import Relays
from highwater_server.http.call import Site
from highwater_server.metrics import counter, gauge
from highwater_server.store.postgres.leases import Leases


class Neighbours:
    def __init__(self, site: Site, bus: Bus, leases: Leases) -> None:
        self._site, self._bus, self._leases = site, bus, leases
        self._calls = Calls(site, bus, leases)
        self._relays = Relays(site.hub, bus, leases)
        self._guests = Guests(site, bus, leases)
        self._watched: dict[str, dict[str, int]] = {}
        """For each other node, how many watch each of its listed rooms."""
        self.forward, self.relay = self._calls.forward, self._relays.open
        bus.handlers |= {"here": self._on_here, "arena": self._on_news, "leaving": self._on_leaving}
        bus.on_break.append(self._on_break)
        bus.on_gap = site.arena.recheck_keys
        site.arena.tell_others = lambda kind, subject: bus.broadcast(("arena", kind, subject))
        site.metrics.sources.append(self._figures)

    def watchers(self, room_id: str) -> int:
        return max((counts.get(room_id, 0) for counts in self._watched.values()), default=0)

    def call_the_roll(self, present: list[str], gone: set[str]) -> None:
        """Once a second, with the other nodes that the database has."""
        self._bus.call_the_roll(present, gone)
        watched = {
            room.id: room.audience.watchers
            for room in self._site.hub.rooms.values()
            if room.audience.spectators and room.setup.listed
        }
        self._bus.broadcast(("here", watched))

    def close(self) -> None:
        """Once the leases are given up."""
        self._bus.broadcast(("leaving",))
        self._calls.close()
        self._relays.close()

    def _on_here(self, channel: Channel, watched: dict[str, int]) -> None:
        if channel.node not in self._watched:  # until now, it may not have known whom to tell
            self._site.arena.recheck_games()
        self._watched[channel.node] = watched

    def _on_news(self, _: Channel, kind: str, subject: str) -> None:
        self._site.arena.hear(kind, subject)

    def _on_break(self, channel: Channel) -> None:
        self._watched.pop(channel.node, None)
        self._site.arena.recheck_games()
        self._take_over(channel)

    def _on_leaving(self, channel: Channel) -> None:
        self._relays.give_up_on(channel)
        self._take_over(channel)

    def _take_over(self, channel: Channel) -> None:
        """Take whatever a node no longer holds."""
        self._leases.doubt_node(channel.node)
        if not self._site.hub.closing:
            self._site.sweeper.start()
            self._site.arena.work_now()

    def _figures(self) -> list[Metric]:
        bus, relays, guests = self._bus, self._relays, self._guests
        return [
            gauge("nodes", "Nodes that this one hears, and itself", len(self._watched) + 1),
            gauge("holds_arena", "1 on the arena's node", self._site.arena.ledger.is_ours),
            gauge("relayed_sockets", "Sockets here, passed to a room's node", len(relays.attached)),
            gauge("guest_sockets", "Sockets elsewhere, in rooms here", len(guests.present)),
            counter("forwarded_calls", "Requests passed to another node", self._calls.forwarded),
            counter("nats_sent", "Messages to NATS", bus.nats.stats["out_msgs"]),
            counter("nats_sent_bytes", "Bytes to NATS", bus.nats.stats["out_bytes"]),
            counter("nats_gaps", "Times that a message from NATS was missed", bus.gaps),
        ]
