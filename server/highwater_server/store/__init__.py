"""Where rooms are kept. `interface` says what a store does, and `sqlite` is the one that ships."""
