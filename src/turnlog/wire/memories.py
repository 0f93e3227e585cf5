class MemoryOperations:
    pass
