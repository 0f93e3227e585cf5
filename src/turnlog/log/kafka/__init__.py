from turnlog.log.kafka.log import KafkaLog

__all__ = ["KafkaLog"]
