"""The type `email`."""

from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json


class Email(SlotType):
    def canonical(self, value: Json, setting: Setting) -> Json:
        from email_validator import validate_email

        address = str(value).strip()
        return validate_email(address, check_deliverability=False, test_environment=True).normalized

    def describe(self, setting: Setting) -> str:
        return "email address"

    def examples(self, setting: Setting) -> list[str]:
        return ["ann@example.com", "raj.patel@example.org", "mia@example.net"]
