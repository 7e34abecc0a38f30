from typing import Literal

from handrail import tool


@tool(read_only=True)
def check_code(code: str) -> Literal["ok", "wrong"]:
    return "ok" if code == "7391" else "wrong"


@tool(read_only=True)
def check_pet(pet: str) -> Literal["ok", "wrong"]:
    return "ok" if pet.casefold() == "biscuit" else "wrong"
