# docker compose -f docker-compose.gpu.yml up --build
services:
  truemap:
    build: .
    image: truemap:0.2.0
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      TRUEMAP_API_KEYS: ${TRUEMAP_API_KEYS:-}
      # The port is published on loopback alone. Set keys before you publish it anywhere else.
      TRUEMAP_OPEN_ACCESS: "true"
      TRUEMAP_ALLOWED_HOSTS: truemap
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
      - cache:/cache
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

volumes:
  data:
  cache:
