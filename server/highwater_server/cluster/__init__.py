"""Many nodes, on PostgreSQL and NATS. Rooms know nothing of it.

The store's leases say which `node` runs a room. Any other hands its `calls` on over the `bus`, and
is a `relay` for its sockets, which the room's node serves as `guests`.
"""
