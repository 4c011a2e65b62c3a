# A whole cluster on one host: Postgres, SeaweedFS, two API replicas, a vector worker and two mesh workers.
# Set TRUEMAP_API_KEYS, POSTGRES_PASSWORD and S3_SECRET (letters and digits), then:
#   docker compose -f deploy/cluster.compose.yml up --build                    on CPUs
#   docker compose -f deploy/cluster.compose.yml --profile gpu up --build      with a worker on a GPU too
name: truemap-cluster

x-s3: &s3
  AWS_ACCESS_KEY_ID: truemap
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?}

x-truemap: &truemap
  build:
    context: ..
    args: { DEVICE: cpu }
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    <<: *s3
    AWS_ENDPOINT_URL: http://s3:8333
    TRUEMAP_BLOB_URL: s3://truemap
    TRUEMAP_DATABASE_URL: postgresql://truemap:${POSTGRES_PASSWORD:?}@postgres/truemap
    TRUEMAP_API_KEYS: ${TRUEMAP_API_KEYS:?}
    TRUEMAP_ALLOWED_HOSTS: api
  volumes:
    - cache:/cache
  depends_on:
    postgres: { condition: service_healthy }
    s3: { condition: service_healthy }

services:
  api:
    <<: *truemap
    ports:
      - "127.0.0.1:8000-8001:8000"
    deploy: { replicas: 2 }

  vector-worker:
    <<: *truemap
    command: [worker, --queues, "quick,long"]

  mesh-worker:
    <<: *truemap
    command: [worker, --queues, mesh]
    deploy: { replicas: 2 }

  gpu-worker:
    <<: *truemap
    build: ..
    command: [worker, --queues, "mesh,long", --device, cuda]
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  postgres:
    image: postgres:17.6
    restart: unless-stopped
    command: [-c, max_connections=200]
    environment:
      POSTGRES_USER: truemap
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=truemap]
      interval: 5s

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only the S3 port, which asks for the secret, is open to the other containers.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment: *s3
    volumes:
      - s3:/data
    healthcheck:
      # This also makes the bucket.
      test: >-
        wget -qO /dev/null http://127.0.0.1:8333/status
        && { wget -qO /dev/null http://127.0.0.1:8888/buckets/truemap/
        || { echo s3.bucket.create -name truemap | weed shell; false; }; }
      interval: 5s

volumes:
  cache:
  postgres:
  s3:
