"""The authoritative server: rooms, their journal, and the routes and sockets that reach them.

All of it is private, and may change in any release. Run a server with `highwater serve`, or with
`highwater.run_server`.
"""
