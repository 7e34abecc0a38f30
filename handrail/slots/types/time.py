"""The type `time`."""

import re
from datetime import time

from handrail.slots.readings import Setting
from handrail.slots.types.base import plain_spaces
from handrail.slots.types.ranged import Ranged
from handrail.slots.values import Json

DAY = 24 * 60


def clock_text(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def minutes_of(value: Json) -> int:
    return int(str(value)[:2]) * 60 + int(str(value)[3:5])


class Time(Ranged):
    takes = (*Ranged.takes, "suggest")
    form = "a time such as '17:30'"
    too_low = "invalid_too_early"
    too_high = "invalid_too_late"

    def canonical(self, value: Json, setting: Setting) -> Json:
        match = re.fullmatch(r"(\d\d?):([0-5]\d)(?::\d\d)?", str(value).strip())
        if not match or int(match[1]) > 24:
            raise ValueError(f"{value!r} is not a time such as 19:30.")
        return clock_text((int(match[1]) * 60 + int(match[2])) % DAY)

    def is_reversed(self, setting: Setting) -> bool:
        return False  # such a range runs past midnight

    def problem(self, value: Json, setting: Setting) -> str | None:
        low, high = self.bounds(setting)
        if low is None or high is None:
            return super().problem(value, setting)
        if (minutes_of(value) - minutes_of(low)) % DAY <= (
            minutes_of(high) - minutes_of(low)
        ) % DAY:
            return None
        return self.range_sentence("invalid_range", setting)

    def python(self, value: Json) -> time:
        return time.fromisoformat(str(value))

    def show(self, value: Json, setting: Setting) -> str:
        from babel.dates import format_time

        return plain_spaces(format_time(self.python(value), "short", locale=setting.locale))

    def describe(self, setting: Setting) -> str:
        return f"time as 24-hour HH:MM{self.limits(setting)}"

    def examples(self, setting: Setting) -> list[str]:
        usual: list[Json] = ["19:00", "18:30", "20:00", "14:00", "10:30", "11:00", "09:00"]
        chosen = [self.python(value) for value in self.valid(usual, setting)[:3]]
        return [
            f"{t.hour % 12 or 12}:{t.minute:02} {'am' if t.hour < 12 else 'pm'}" for t in chosen
        ]
