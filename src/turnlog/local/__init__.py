"""Real Postgres and Kafka servers that Turnlog installs and runs itself, for use on one machine."""
