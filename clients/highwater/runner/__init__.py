"""Running bots: in this process or one of their own, offline or on a server."""
