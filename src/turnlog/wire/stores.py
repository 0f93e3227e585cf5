class StoreOperations:
    pass
