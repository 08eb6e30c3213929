"""Many nodes, on PostgreSQL and NATS. Rooms know nothing of it.

The store's leases say which `node` runs a room. Any other node forwards the room's REST `calls`
over the `bus`, and is a `relay` for its sockets, which the room's node serves as `remote_sockets`.
"""
