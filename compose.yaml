# docs/operations.md lists what .env must hold. Put a proxy that ends TLS in front of `web`.
name: gyojeong

x-settings: &settings
  DATABASE_URL: postgresql://gyojeong_app:${APP_PASSWORD:?Set it in .env}@postgres/gyojeong
  REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis
  GYOJEONG_SECRET_KEY: ${GYOJEONG_SECRET_KEY:?Set it in .env}
  GYOJEONG_BASE_URL: ${GYOJEONG_BASE_URL:?Set it in .env}
  # The port is open to this machine alone, so only the proxy can send forwarding headers.
  FORWARDED_ALLOW_IPS: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

x-gyojeong: &gyojeong
  image: gyojeong
  pull_policy: never
  init: true
  # Mail, S3 and the writing model. It is apart from .env, which holds the owner's password.
  env_file: [{ path: gyojeong.env, required: false }]
  environment: *settings
  volumes: [files:/files]
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    migrate: { condition: service_completed_successfully }

services:
  migrate:
    <<: *gyojeong
    build: .
    command: manage migrate
    restart: "no"
    environment:
      <<: *settings
      GYOJEONG_OWNER_DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD:?Set it in .env}@postgres/gyojeong
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  web:
    <<: *gyojeong
    command: web
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m

  worker:
    <<: *gyojeong
    command: worker

  postgres:
    image: pgvector/pgvector:pg18
    # A failed statement would otherwise put the text of a question into the log.
    command: postgres -c max_connections=300 -c jit=off -c log_min_error_statement=panic -c log_error_verbosity=terse
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_DB: gyojeong
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      POSTGRES_INITDB_ARGS: --locale=C --encoding=UTF8 --locale-provider=builtin --builtin-locale=C.UTF-8
    configs: [{ source: roles, target: /docker-entrypoint-initdb.d/roles.sql }]
    volumes: [database:/var/lib/postgresql]
    healthcheck:
      test: pg_isready --host=127.0.0.1 --username=postgres
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    # Redis only wakes things up, so it keeps nothing on disk.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it in .env}"]
    restart: unless-stopped

configs:
  roles:
    content: |
      CREATE EXTENSION vector;
      CREATE ROLE gyojeong_app LOGIN PASSWORD '${APP_PASSWORD:?Set it in .env}';

volumes:
  database:
  files:
