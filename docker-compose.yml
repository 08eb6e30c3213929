# One server:  docker compose up --detach
# A cluster:   docker compose --profile cluster up --detach caddy    (see docs/cluster.md)
# A league:    docker compose --profile runners up --detach         (see docs/league.md)
#
# HIGHWATER_PUBLIC_URL, HIGHWATER_ADMIN_TOKEN, HIGHWATER_RUNNER_TOKEN and POSTGRES_PASSWORD come from
# your environment or from a file named .env. None has a default.

x-server: &server
  build: .
  init: true
  restart: unless-stopped
  ulimits:
    nofile: 65536

x-node: &node
  <<: *server
  profiles: [cluster]
  networks: [private]
  environment:
    HIGHWATER_PUBLIC_URL:
    HIGHWATER_ADMIN_TOKEN:
    HIGHWATER_RUNNER_TOKEN:
    HIGHWATER_DATABASE: postgresql://highwater@postgres/highwater
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
    HIGHWATER_NATS: nats://nats:4222
    # Docker picks the network's addresses from these, and only Caddy lets requests into it.
    HIGHWATER_TRUSTED_PROXY: 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16
  depends_on:
    postgres: {condition: service_healthy}
    nats: {condition: service_healthy}

services:
  highwater:
    <<: *server
    ports: ["8717:8717"]
    environment:
      HIGHWATER_PUBLIC_URL:
      HIGHWATER_ADMIN_TOKEN:
      HIGHWATER_RUNNER_TOKEN:
    volumes: ["data:/data"]

  runner:
    build: {context: ., target: runner}
    profiles: [runners]
    init: true
    restart: unless-stopped
    environment:
      # For a cluster, set HIGHWATER_SERVER to its public URL.
      HIGHWATER_SERVER: ${HIGHWATER_SERVER:-http://highwater:8717}
      HIGHWATER_RUNNER_TOKEN:
    # Docker's own profiles forbid the namespaces that the bots' sandbox is made of.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined, no-new-privileges]
    cap_drop: [ALL]
    mem_limit: 4g

  # Named one by one, so that each can be restarted alone and Caddy can check each.
  node1: *node
  node2: *node
  node3: *node

  caddy:
    image: caddy:2-alpine
    profiles: [cluster]
    restart: unless-stopped
    networks: [default, private]
    ports: ["80:80", "443:443"]
    environment:
      SITE: ${HIGHWATER_PUBLIC_URL:-http://}
      NODES: node1:8717 node2:8717 node3:8717
    command: [sh, /etc/caddy/caddy.sh]
    volumes: ["./deploy:/etc/caddy:ro", "certificates:/data"]
    ulimits:
      nofile: 262144
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}
      node3: {condition: service_healthy}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "80"]
      interval: 15s

  postgres:
    image: postgres:15-alpine
    profiles: [cluster]
    restart: unless-stopped
    networks: [private]
    environment:
      POSTGRES_USER: highwater
      # Without one, the image says so and does not start.
      POSTGRES_PASSWORD:
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256m
    healthcheck:
      # Over TCP, since the server that sets up a new database answers only on its local socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, highwater]
      interval: 5s
      start_period: 30s

  nats:
    image: nats:2-alpine
    profiles: [cluster]
    restart: unless-stopped
    networks: [private]
    command: [nats-server, --http_port, "8222"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s

networks:
  private:
    internal: true

volumes:
  data:
  postgres:
  certificates:
