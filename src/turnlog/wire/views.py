class ViewOperations:
    pass
