"""Where rooms are kept. `interface` says what a store does, and `sqlite` and `postgres` do it."""
