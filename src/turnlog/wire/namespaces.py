class NamespaceOperations:
    pass
