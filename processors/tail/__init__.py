"""The clean stream: what the folds have decided, read behind them."""
