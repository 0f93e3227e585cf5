"""The log: one interface, on Kafka or on a Postgres table."""
