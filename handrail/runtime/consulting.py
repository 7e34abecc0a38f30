"""One call of the model, with its ledger entry, its callbacks and its telemetry."""

import logging

from handrail.runtime import callbacks, ledger, telemetry
from handrail.runtime.turn import Turn
from handrail.understanding.model import Model, ModelError, Prompt, public_cause
from handrail.understanding.model.replies import Parsed

log = logging.getLogger("handrail")


def consult(model: Model, turn: Turn, purpose: str, prompt: Prompt, schema: type[Parsed]) -> Parsed:
    turn.output.model_calls += 1
    started, exchange = turn.elapsed, model.exchange()
    try:
        with (
            callbacks.model_run(purpose, prompt, exchange),
            telemetry.measure("model", purpose=purpose, status="ok"),
            telemetry.chat(exchange),
        ):
            output, tokens = model.ask(prompt, schema, exchange)
    except ModelError as error:
        turn.model_failed = True
        log.warning("%s. This turn uses embedded mode.", public_cause(error))
        failed = ledger.Consulted(
            turn.state,
            purpose,
            turn.elapsed - started,
            "error",
            error=str(error),
            fallback="embedded",
        )
        turn.log(failed)
        raise
    for kind, count in tokens.items():
        telemetry.tokens.add(count, {"handrail.kind": kind.removesuffix("_tokens")})
    spent = tokens.get("input_tokens"), tokens.get("output_tokens")
    turn.log(ledger.Consulted(turn.state, purpose, turn.elapsed - started, "ok", *spent))
    return output
