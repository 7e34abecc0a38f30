"""The type `phone`."""

from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json


def _region(setting: Setting) -> str:
    parts = (setting.home or setting.locale).replace("-", "_").split("_")
    return next((part.upper() for part in parts[1:] if len(part) == 2), "US")


class Phone(SlotType):
    def canonical(self, value: Json, setting: Setting) -> Json:
        import phonenumbers

        try:
            number = phonenumbers.parse(str(value), _region(setting))
        except phonenumbers.NumberParseException:
            raise ValueError("That is not a phone number.") from None
        # Length alone decides, as lists of assigned ranges go out of date.
        match phonenumbers.is_possible_number_with_reason(number):
            case phonenumbers.ValidationResult.IS_POSSIBLE:
                return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
            case phonenumbers.ValidationResult.IS_POSSIBLE_LOCAL_ONLY if "+" not in str(value):
                return phonenumbers.national_significant_number(number)
        raise ValueError("That is not a phone number.")

    def show(self, value: Json, setting: Setting) -> str:
        import phonenumbers

        number = phonenumbers.parse(str(value), _region(setting))
        is_home = number.country_code == phonenumbers.country_code_for_region(_region(setting))
        styles = phonenumbers.PhoneNumberFormat
        return phonenumbers.format_number(
            number, styles.NATIONAL if is_home else styles.INTERNATIONAL
        )

    def describe(self, setting: Setting) -> str:
        return f"phone number, of {_region(setting)} unless it begins with +"

    def examples(self, setting: Setting) -> list[str]:
        # These ranges are set aside for fiction.
        return ["+1 202 555 0143", "+1 415 555 0178", "+44 20 7946 0958"]
