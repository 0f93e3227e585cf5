class AnalyticsOperations:
    pass
