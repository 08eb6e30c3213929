services:
  highwater:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - "8717:8717"
    environment:
      # Set this where you run Compose, and invite links will use it.
      - HIGHWATER_PUBLIC_URL
    volumes:
      - data:/data
    ulimits:
      nofile: 65536

volumes:
  data:
