from handrail import Outcome, tool


@tool(read_only=True)
def check_pin(account: str, pin: str) -> None: ...


@tool
def refund(reference: str) -> None: ...


@tool(undo=refund)
def charge(amount: int):
    return Outcome("unknown") if amount == 13 else Outcome("ok", reference="R1")


@tool
def remind() -> None: ...
