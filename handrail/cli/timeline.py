"""A ledger as lines that a person can read."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from handrail.store.step import Step

_WIDTH = 160
_STOPS = ("blocked", "refused", "unhandled", "no-transition", "unset", "gave-up", "bad-value")


def _short(value: Any) -> str:
    text = (
        " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _call(step: Step) -> str:
    details = step.details
    arguments = ", ".join(f"{name}={_short(value)}" for name, value in step.input.items())
    text = f"{step.tool}({arguments}) → {details['outcome']}"
    text += f" {_short(step.output)}" if step.output else ""
    notes = [
        _duration(details["seconds"]) if "seconds" in details else None,
        f"{details['retries']} retries" if details.get("retries") else None,
        f"fallback for {details['fallback_for']}" if "fallback_for" in details else None,
        "an undo" if details.get("undo") else None,
        details.get("error") and _short(details["error"]),
    ]
    return f"{text}  ({', '.join(filter(None, notes))})" if any(notes) else text


def _describe(step: Step) -> str | None:
    details = step.details
    match step.kind:
        case "message":
            return _short(details["text"])
        case "understood":
            said = (
                " ".join(_short(v) for k, v in command.items() if v or k == "value")
                for command in details["commands"]
            )
            return "; ".join(said) + (
                f"  ({_short(details['reason'])})" if details["reason"] else ""
            )
        case "transition":
            return f"{step.state} —{details['event']}→ {details['target'] or 'end'}"
        case "tool" | "branch" | "settled":
            return _call(step)
        case "claim":
            return f"{step.tool}, with the key {details['key']}"
        case "decision":
            return (
                f"{details['code']}{f' at {step.state}' if step.state else ''}: {details['reason']}"
            )
        case "consent":
            answer = "yes" if details["given"] else "no"
            return f'{answer}: "{_short(details["shown"])}" ← "{_short(details["message"])}"'
        case "answer":
            cited = (f"{p['citation']} @{p['version'][:8]}" for p in details["sources"])
            rests = "; ".join(cited) or "no passage"
            return f"by {details['method']}: {rests} {details['rejected'] or ''}"
        case "model":
            outcome = details.get("error") or f"{details.get('input_tokens', 0)} tokens in"
            return f"{details['purpose']}: {outcome}  ({_duration(details['seconds'])})"
        case "reply":
            return f"{_short(details['text'])}  ({_duration(details['seconds'])})"
        case "personal":
            return None
    return _short(" ".join(str(value) for value in details.values() if value))


def _is_stop(step: Step) -> bool:
    return step.details.get("code") in _STOPS or step.status in ("error", "unknown")


def timeline(steps: Sequence[Step]) -> Iterator[str]:
    day, spent = None, Counter[str]()
    for step in steps:
        if step.at.date() != day:
            yield str(day := step.at.date())
        if (text := _describe(step)) is not None:
            mark = "!" if _is_stop(step) else " "
            yield f"{step.at:%H:%M:%S} {mark} {step.kind:<10} {text}".rstrip()
        name = step.tool or step.kind
        spent[name] += int(step.details.get("seconds", 0) * 1e6)
        if step.kind == "reply":
            yield ""
    replies = [step for step in steps if step.kind == "reply"]
    total = spent.pop("reply", 0)
    spent["understanding and the engine"] = max(total - spent.total(), 0)
    shares = (f"{name} {_duration(time / 1e6)}" for name, time in spent.most_common(6) if time)
    yield f"{len(replies)} turns took {_duration(total / 1e6)}: {', '.join(shares)}."
    stops = Counter(step.state or "no flow" for step in steps if _is_stop(step))
    if stops:
        yield "Held up (!) at: " + ", ".join(f"{state} ×{n}" for state, n in stops.items()) + "."
    if replies:
        yield f"Now {replies[-1].details['status']}, at {replies[-1].state or 'no flow'}."
