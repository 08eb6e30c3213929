"""The authoritative server: rooms, their journal, and the routes and sockets that reach them."""
