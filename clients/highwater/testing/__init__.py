"""A real server for tests. Public: the pytest fixture `highwater_server`, and what it gives."""
