"""The store of a cluster: one PostgreSQL database, with leases."""
