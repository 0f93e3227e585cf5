class ExtractionOperations:
    pass
