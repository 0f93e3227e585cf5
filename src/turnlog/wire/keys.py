class KeyOperations:
    pass
