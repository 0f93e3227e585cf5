# Kafka, Postgres, the API and any number of workers. See docs/deployment.md.
#
#   (put POSTGRES_PASSWORD and TURNLOG_API_KEY in .env)
#   docker compose up --detach --wait --scale worker=3
name: turnlog

x-turnlog: &turnlog
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env # any other TURNLOG_<NAME>
      required: false
  volumes:
    - models:/home/turnlog/.cache
  # Workers must not wait for the API: it is only healthy once they have folded the log.
  depends_on:
    kafka: { condition: service_healthy }
    postgres: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8420/health')"]
    interval: 5s
    timeout: 5s
    start_period: 5m # a restart may have a backlog to fold
  environment:
    TURNLOG_API_KEY: ${TURNLOG_API_KEY:?set TURNLOG_API_KEY to a secret of your own}
    TURNLOG_KAFKA: kafka:9092
    TURNLOG_POSTGRES: postgresql://turnlog@postgres:5432/turnlog
    # Kept out of the DSN, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a secret of your own}

services:
  api:
    <<: *turnlog
    command: serve --no-worker --host 0.0.0.0 --port 8420
    ports:
      - 127.0.0.1:${TURNLOG_PORT:-8420}:8420

  worker:
    <<: *turnlog
    command: worker --metrics-host 0.0.0.0 --metrics-port 8420

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 512mb
    # The log settings keep chat text out of the container's log.
    command: >-
      postgres
      -c max_connections=300 -c shared_buffers=512MB -c max_wal_size=4GB -c jit=off
      -c log_min_messages=log -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: turnlog
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the image's set-up phase does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=turnlog]
      interval: 5s
      timeout: 5s
      start_period: 1m

  kafka:
    image: apache/kafka:4.0.1
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1 # with one broker, only the disk makes a write durable
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:9092"]
      interval: 15s
      timeout: 15s
      start_period: 2m

volumes:
  kafka:
  models:
  postgres:
