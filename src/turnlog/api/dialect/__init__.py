"""Redis Agent Memory's older `/v1/stores` dialect: other names for the same operations."""
