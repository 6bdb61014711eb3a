# `make compose` writes the secrets to .env and starts this. Other settings and providers' keys go in .env too.
name: memstream

x-memstream: &memstream
  image: memstream
  pull_policy: never
  env_file: .env
  environment:
    MEMSTREAM_DATABASE_URL: postgresql://memstream:${POSTGRES_PASSWORD:?run make secrets}@postgres:5432/memstream
    MEMSTREAM_REDIS_URL: redis://default:${REDIS_PASSWORD:?run make secrets}@redis:6379/0
    MEMSTREAM_BOOTSTRAP_KEY: ${MEMSTREAM_BOOTSTRAP_KEY:?run make secrets}
    MEMSTREAM_CACHE_DIR: /var/cache/memstream
    MEMSTREAM_HOST: 0.0.0.0
    MEMSTREAM_PORT: "5602"
    MEMSTREAM_METRICS_PORT: "9602"
  volumes:
    - models:/var/cache/memstream
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 10m # the first start fetches the embedding model

x-worker: &worker
  <<: *memstream
  restart: unless-stopped
  stop_grace_period: 60s # to finish the batch in hand
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    <<: *health
    test:
      - CMD
      - python
      - -c
      - &probe |
        import http.client, os, sys
        link = http.client.HTTPConnection("127.0.0.1", int(os.environ[sys.argv[1]]))
        link.request("GET", sys.argv[2])
        sys.exit(link.getresponse().status != 200)
      - MEMSTREAM_METRICS_PORT
      - /healthz

services:
  postgres:
    image: pgvector/pgvector:pg18
    # A failed statement and its details can quote what a user said.
    command: [postgres, --jit=off, --max_connections=200, --log_min_error_statement=panic, --log_error_verbosity=terse]
    environment:
      POSTGRES_USER: memstream
      POSTGRES_DB: memstream
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make secrets}
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      <<: *health
      # Over TCP, since the server that the image runs while it sets up listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=memstream]

  redis:
    image: redis:8
    # A turn is on disk before Redis answers, and is never evicted.
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?run make secrets}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make secrets}
    ports:
      - 127.0.0.1:${REDIS_PORT:-5603}:6379
    volumes:
      - redis:/data
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, ping]

  migrate:
    <<: *memstream
    build: . # the image that the api and the workers share
    pull_policy: build
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *worker
    command: [api]
    ports:
      - 127.0.0.1:${MEMSTREAM_PORT:-5602}:5602
    healthcheck:
      <<: *health
      test: [CMD, python, -c, *probe, MEMSTREAM_PORT, /readyz]

  classify: { <<: *worker, command: [worker, classify] }
  extract: { <<: *worker, command: [worker, extract] }
  embed: { <<: *worker, command: [worker, embed] }
  deduplicate: { <<: *worker, command: [worker, deduplicate] }
  consolidate: { <<: *worker, command: [worker, consolidate] }
  decay: { <<: *worker, command: [worker, decay] }

volumes:
  postgres:
  redis:
  models:
