"""WebSockets: framing, the upgrade from HTTP, and the messages of a room."""
