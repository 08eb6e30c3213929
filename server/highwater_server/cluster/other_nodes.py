"""All that a node does with the others: forwarding, relaying, heartbeats and taking over."""

from prometheus_client.core import Metric

from highwater_server.cluster import messages
from highwater_server.cluster.bus import Bus, Channel
from highwater_server.cluster.calls import Calls
from highwater_server.cluster.relay import Relays
from highwater_server.cluster.remote_sockets import RemoteSockets
from highwater_server.http.call import Services
from highwater_server.metrics import counter, gauge
from highwater_server.store.postgres.leases import Leases


class OtherNodes:
    def __init__(self, services: Services, bus: Bus, leases: Leases) -> None:
        self._services, self._bus, self._leases = services, bus, leases
        self._calls = Calls(services, bus, leases)
        self._relays = Relays(services.hub, bus, leases)
        self._remote = RemoteSockets(services, bus, leases)
        self._watched: dict[str, dict[str, int]] = {}
        """For each other node, how many watch each of its listed rooms."""
        self._attended: dict[str, list[str]] = {}
        self.forward, self.relay = self._calls.forward, self._relays.open
        bus.on(messages.Heartbeat, self._on_heartbeat)
        bus.on(messages.ArenaNews, lambda _, news: services.arena.on_news(news.event, news.subject))
        bus.on(messages.Leaving, self._on_leaving)
        bus.on(messages.Changed, lambda _, changed: services.hub.news.deliver(changed.changes))
        bus.on(messages.Attended, self._on_attended)
        bus.on_break.append(self._on_break)
        bus.on_gap = self._on_gap
        services.hub.news.broadcast = lambda changes: bus.broadcast(messages.Changed(changes))
        services.arena.broadcast = lambda *news: bus.broadcast(messages.ArenaNews(*news))
        services.metrics.sources.append(self._metrics)

    def watchers(self, room_id: str) -> int:
        return max((counts.get(room_id, 0) for counts in self._watched.values()), default=0)

    def attended(self) -> set[str]:
        return {room for rooms in self._attended.values() for room in rooms}

    def update_members(self, present: list[str], gone: set[str]) -> None:
        """Called once a second, with the other nodes that the database lists."""
        self._bus.update_members(present, gone)
        watched = {
            room.id: room.audience.watchers
            for room in self._services.hub.rooms.values()
            if room.audience.spectators and room.setup.listed
        }
        self._bus.broadcast(messages.Heartbeat(watched))
        self._bus.broadcast(messages.Attended([*self._services.hub.attended()]))

    def close(self) -> None:
        """Call it once the leases are given up."""
        self._bus.broadcast(messages.Leaving())
        self._calls.close()
        self._relays.close()

    def _on_heartbeat(self, channel: Channel, heartbeat: messages.Heartbeat) -> None:
        if channel.node not in self._watched:  # its earlier news may not have been sent here
            self._services.arena.recheck_games()
            self._services.hub.news.recheck()
        self._watched[channel.node] = heartbeat.watchers

    def _on_attended(self, channel: Channel, attended: messages.Attended) -> None:
        self._attended[channel.node] = attended.rooms

    def _on_gap(self) -> None:
        self._services.arena.recheck_keys()
        self._services.hub.news.recheck()

    def _on_break(self, channel: Channel) -> None:
        self._watched.pop(channel.node, None)
        self._attended.pop(channel.node, None)
        self._services.hub.news.recheck()
        self._services.arena.recheck_games()
        self._take_over(channel)

    def _on_leaving(self, channel: Channel, _: messages.Leaving) -> None:
        self._relays.give_up_on(channel)
        self._take_over(channel)

    def _take_over(self, channel: Channel) -> None:
        """Take whatever a node no longer holds."""
        self._leases.forget_node(channel.node)
        if not self._services.hub.closing:
            self._services.sweeper.start()
            self._services.arena.work_now()

    def _metrics(self) -> list[Metric]:
        bus, relays, remote = self._bus, self._relays, self._remote
        return [
            gauge("nodes", "Nodes that this one hears, and itself", len(self._watched) + 1),
            gauge("holds_arena", "1 on the arena's node", self._services.arena.documents.is_ours),
            gauge("relayed_sockets", "Sockets here, passed to a room's node", len(relays.attached)),
            gauge("guest_sockets", "Sockets elsewhere, in rooms here", len(remote.present)),
            counter("forwarded_calls", "Requests passed to another node", self._calls.forwarded),
            counter("nats_sent", "Messages to NATS", bus.nats.stats["out_msgs"]),
            counter("nats_sent_bytes", "Bytes to NATS", bus.nats.stats["out_bytes"]),
            counter("nats_gaps", "Times that a message from NATS was missed", bus.gaps),
        ]
