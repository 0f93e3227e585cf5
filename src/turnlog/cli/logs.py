"""How the commands log."""

import logging


def configure_logging(*, verbose: bool) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("turnlog").setLevel(logging.INFO if verbose else logging.WARNING)
    # These report each retry of an outage, which Turnlog tells once, in a line.
    for library in ("aiokafka", "faust", "mode"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
