"""WebSockets: framing, the connection, and the messages of a room."""
