"""Four model-written callers. The day of the call is Wednesday 4 March 2026."""

from dataclasses import dataclass

KEYED_CARD = "4242424242424242#1234#123#"
_FOURS = ", ".join(["four two four two"] * 4)


@dataclass(frozen=True)
class Caller:
    wants: dict[str, object]
    opening: str
    opening_gives: tuple[str, ...]
    answers: dict[str, tuple[str, str]]
    """For each slot, the first answer, and the one for when it is asked again."""
    card: str
    """Said once. If that fails, it is keyed in."""


def _wants(*values):
    return dict(zip(("party_size", "date", "time", "name"), values, strict=True))


CALLERS = [
    Caller(
        _wants(4, "2026-03-06", "19:30", "Ann Lee"),
        "I'd like a table for four on Friday.",
        ("party_size", "date"),
        {
            "party_size": ("Four.", "Four people."),
            "date": ("Friday.", "Friday the sixth of March."),
            "time": ("Half past seven.", "Seven thirty in the evening."),
            "name": ("Ann Lee.", "My name is Ann Lee."),
        },
        f"{_FOURS}, expiry twelve thirty-four, security code one two three.",
    ),
    Caller(
        _wants(2, "2026-03-05", "20:00", "David Miller"),
        "Hello, can I book a table please?",
        (),
        {
            "party_size": ("Two.", "Two people."),
            "date": ("Tomorrow.", "Thursday the fifth of March."),
            "time": ("Eight.", "Eight o'clock in the evening."),
            "name": ("It's David Miller.", "My name is David Miller."),
        },
        f"The number is {_FOURS}. It expires in December twenty thirty-four. "
        "The code is one two three.",
    ),
    Caller(
        _wants(6, "2026-03-21", "18:45", "Maria Garcia"),
        "Um, a table for six on March twenty-first at six forty-five, under Maria Garcia.",
        ("party_size", "date", "time", "name"),
        {
            "party_size": ("Six.", "Six people."),
            "date": ("March twenty-first.", "Saturday the twenty-first of March."),
            "time": ("Six forty-five.", "A quarter to seven in the evening."),
            "name": ("Maria Garcia.", "My name is Maria Garcia."),
        },
        f"{_FOURS}, twelve slash thirty-four, one two three.",
    ),
    Caller(
        _wants(8, "2026-03-15", "13:15", "Priya Patel"),
        "I want to make a reservation for eight people.",
        ("party_size",),
        {
            "party_size": ("Eight.", "There are eight of us."),
            "date": ("The fifteenth.", "Sunday the fifteenth of March."),
            "time": ("One fifteen P M.", "A quarter past one in the afternoon."),
            "name": ("Put it under Priya Patel.", "My name is Priya Patel."),
        },
        "Forty-two forty-two, forty-two forty-two, forty-two forty-two, forty-two forty-two, "
        "expiring twelve thirty-four, C V V one two three.",
    ),
]
