"""The way in: REST routes, sockets and pages, and the checks that guard them."""
