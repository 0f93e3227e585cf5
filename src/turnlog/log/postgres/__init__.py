from turnlog.log.postgres.log import PostgresLog

__all__ = ["PostgresLog"]
