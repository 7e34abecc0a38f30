"""Tries the model as a command starts, so that one that cannot work does not go unnoticed."""

import logging
from concurrent.futures import wait

from handrail.tools import background
from handrail.understanding.model import Model, ModelError

PATIENCE = 10.0
"""A slower model holds up the start no longer, and is reported on when it is done."""
log = logging.getLogger("handrail")


def probe(model: Model | None) -> None:
    """It never stops the command: an agent must start while its provider has an outage."""
    if model:
        wait([background.start(_report, {"model": model})], PATIENCE)


def _report(model: Model) -> None:
    if model.deprecated:
        log.warning("The provider has deprecated the model that HANDRAIL_MODEL names.")
    try:
        model.probe()
    except ModelError as error:
        # No customer's words are in this prompt, so the provider's own message can be shown.
        log.error(
            "HANDRAIL_MODEL does not work, and turns use embedded mode until it does. %s", error
        )
