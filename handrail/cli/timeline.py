"""A ledger as lines that a person can read."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from handrail.runtime import ledger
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


def _call(call: ledger.Ended) -> str:
    arguments = ", ".join(f"{name}={_short(value)}" for name, value in call.input.items())
    text = f"{call.tool}({arguments}) → {call.outcome}"
    text += f" {_short(call.output)}" if call.output else ""
    notes = [
        call.fallback_for and f"fallback for {call.fallback_for}",
        "an undo" if call.undo else None,
    ]
    if not isinstance(call, ledger.Settled):
        retries = f"{call.retries} retries" if call.retries else None
        notes = [_duration(call.seconds), retries, *notes, call.error and _short(call.error)]
    return f"{text}  ({', '.join(filter(None, notes))})" if any(notes) else text


def _describe(entry: ledger.Entry) -> str | None:
    match entry:
        case ledger.Received(text=text):
            return _short(text)
        case ledger.Understood(commands=commands, reason=reason):
            said = (
                " ".join(_short(v) for k, v in command.items() if v or k == "value")
                for command in commands
            )
            return "; ".join(said) + (f"  ({_short(reason)})" if reason else "")
        case ledger.Moved(state, event, target):
            return f"{state} —{event}→ {target or 'end'}"
        case ledger.Called() | ledger.Branched() | ledger.Settled():
            return _call(entry)
        case ledger.Claimed(tool=tool, key=key):
            return f"{tool}, with the key {key}"
        case ledger.Decided(state, code, reason):
            return f"{code}{f' at {state}' if state else ''}: {reason}"
        case ledger.Consented(given=given, shown=shown, message=message):
            return f'{"yes" if given else "no"}: "{_short(shown)}" ← "{_short(message)}"'
        case ledger.Answered(method=method, sources=sources, rejected=rejected):
            rests = "; ".join(f"{p['citation']} @{p['version'][:8]}" for p in sources)
            return f"by {method}: {rests or 'no passage'} {rejected or ''}"
        case ledger.Consulted(purpose=purpose, seconds=seconds):
            outcome = entry.error or f"{entry.input_tokens or 0} tokens in"
            return f"{purpose}: {outcome}  ({_duration(seconds)})"
        case ledger.Replied(text=text, seconds=seconds):
            return f"{_short(text)}  ({_duration(seconds)})"
        case ledger.Signalled() | ledger.Operated() | ledger.HandedOff():
            return _short(" ".join(str(value) for value in entry.details().values() if value))
        case ledger.Personal():
            return None


def _is_stop(entry: ledger.Entry) -> bool:
    if isinstance(entry, ledger.Ended | ledger.Consulted):
        return entry.status in ("error", "unknown")
    return isinstance(entry, ledger.Decided) and entry.code in _STOPS


def timeline(steps: Sequence[Step]) -> Iterator[str]:
    day, spent, stops = None, Counter[str](), Counter[str]()
    for step in steps:
        entry = ledger.entry_of(step)
        if step.at.date() != day:
            yield str(day := step.at.date())
        if (text := _describe(entry)) is not None:
            mark = "!" if _is_stop(entry) else " "
            yield f"{step.at:%H:%M:%S} {mark} {step.kind:<10} {text}".rstrip()
        if _is_stop(entry):
            stops[entry.state or "no flow"] += 1
        if isinstance(entry, ledger.Called | ledger.Branched | ledger.Consulted | ledger.Replied):
            spent[step.tool or step.kind] += int(entry.seconds * 1e6)
        if isinstance(entry, ledger.Replied):
            yield ""
    replies = ledger.only(ledger.Replied, steps)
    total = spent.pop("reply", 0)
    spent["understanding and the engine"] = max(total - spent.total(), 0)
    shares = (f"{name} {_duration(time / 1e6)}" for name, time in spent.most_common(6) if time)
    yield f"{len(replies)} turns took {_duration(total / 1e6)}: {', '.join(shares)}."
    if stops:
        yield "Held up (!) at: " + ", ".join(f"{state} ×{n}" for state, n in stops.items()) + "."
    if replies:
        yield f"Now {replies[-1].status}, at {replies[-1].state or 'no flow'}."
