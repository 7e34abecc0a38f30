"""The finder of each slot type."""

from collections.abc import Callable, Mapping

from handrail.english.values.finder import Context, Finder, Mention
from handrail.english.values.types.address import AddressFinder
from handrail.english.values.types.boolean import BooleanFinder
from handrail.english.values.types.card import CardFinder
from handrail.english.values.types.choice import ChoiceFinder
from handrail.english.values.types.custom import CustomFinder
from handrail.english.values.types.date import DateFinder
from handrail.english.values.types.email import EmailFinder
from handrail.english.values.types.items import ItemsFinder
from handrail.english.values.types.money import MoneyFinder
from handrail.english.values.types.name import NameFinder
from handrail.english.values.types.number import IntegerFinder, NumberFinder
from handrail.english.values.types.pattern import PatternFinder
from handrail.english.values.types.phone import PhoneFinder
from handrail.english.values.types.text import TextFinder
from handrail.english.values.types.time import TimeFinder
from handrail.slots.types.address import Address
from handrail.slots.types.base import SlotType
from handrail.slots.types.boolean import Boolean
from handrail.slots.types.card import CardType
from handrail.slots.types.choice import Choice
from handrail.slots.types.custom import Custom
from handrail.slots.types.date import Date
from handrail.slots.types.email import Email
from handrail.slots.types.entries import Entries
from handrail.slots.types.items import Items
from handrail.slots.types.money import Money
from handrail.slots.types.name import Name
from handrail.slots.types.number import Integer, Number
from handrail.slots.types.pattern import Pattern
from handrail.slots.types.phone import Phone
from handrail.slots.types.text import Text
from handrail.slots.types.time import Time


class EntriesFinder(Finder, Entries):
    def find(self, context: Context) -> list[Mention]:
        """Its entries are read as their own slots."""
        return []


FINDERS: Mapping[type[SlotType], Callable[..., Finder]] = {
    Address: AddressFinder,
    Boolean: BooleanFinder,
    CardType: CardFinder,
    Choice: ChoiceFinder,
    Custom: CustomFinder,
    Date: DateFinder,
    Email: EmailFinder,
    Items: ItemsFinder,
    Money: MoneyFinder,
    Name: NameFinder,
    Integer: IntegerFinder,
    Number: NumberFinder,
    Pattern: PatternFinder,
    Phone: PhoneFinder,
    Text: TextFinder,
    Time: TimeFinder,
    Entries: EntriesFinder,
}
