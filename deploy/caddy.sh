#!/bin/sh
# Caddy would take a path in SITE, even a lone slash, for the only one that it is to serve.
SITE=$(printf %s "$SITE" | cut -d / -f 1-3)
exec caddy run --adapter caddyfile --config "$(dirname "$0")/Caddyfile"
