"""Each module has a click command, `command`. They import the rest only when run, to keep `--help` quick."""
