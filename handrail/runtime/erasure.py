"""Erases conversations from the store, from long-term memory and from a caller's checkpointer."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from handrail.errors import InputError, StoreError
from handrail.runtime.incoming import identifier
from handrail.runtime.services import Services
from handrail.store.record import Label
from retrieval import RetrievalError

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver


def erase(
    services: Services,
    checkpointer: "BaseCheckpointSaver[Any] | None",
    conversation: str | None,
    user: str | None,
    older_than: timedelta | None,
) -> int:
    if sum(given is not None for given in (conversation, user, older_than)) != 1:
        raise InputError("Give exactly one of a conversation, a user and an age.")
    if older_than is not None and older_than < timedelta():
        raise InputError("An age cannot be negative.")
    before = None if older_than is None else services.now() - older_than
    if user is not None:
        identifier("user", user)
    if conversation is None:
        chosen = [each.conversation for each in services.store.select(user=user, before=before)]
    else:
        chosen = [identifier("conversation", conversation)]
    memory, noted = services.memory, dict[str, str | None]()

    def forget(name: str, stored_as: str, label: Label | None) -> None:
        # With no label, as when Redis has let it expire, it may have been anybody's.
        if conversation is not None and (label is None or label.user is not None):
            memory.forget(user=label.user if label else None, conversation=stored_as)
            noted.update({stored_as: label.user} if label else {})
        if checkpointer:
            checkpointer.delete_thread(name)

    try:
        if conversation is None:
            memory.forget(user=user, before=before)
        erased = sum(services.store.erase(name, before, forget) for name in chosen)
        # Again, for a note that another worker wrote while its conversation was still there.
        if conversation is None and erased:
            memory.forget(user=user, before=before)
        for stored_as, owner in noted.items():
            memory.forget(user=owner, conversation=stored_as)
    except RetrievalError as error:
        raise StoreError(f"The erasure is not complete, so repeat it. {error}") from None
    services.store.scrub()
    return erased
