"""REST routes and pages, and the checks that guard them."""
