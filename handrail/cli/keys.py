"""The command that changes the store's key."""

from contextlib import closing

from handrail import settings
from handrail.errors import InputError, StoreError


def rotate_key() -> None:
    """Encrypt the whole store again, from HANDRAIL_KEY to HANDRAIL_NEW_KEY.

    If it is interrupted, run it again with the same two keys.
    """
    from handrail.store import databases
    from handrail.store.rotation import rotate

    old, new = settings.key(), settings.new_key()
    if old is None or new is None:
        raise InputError("Set HANDRAIL_KEY to the store's key, and HANDRAIL_NEW_KEY to its next.")
    with closing(databases.connect(settings.store_url(), settings.home())) as database:
        done = rotate(database, old, new)
    count = f"{done.conversations} conversation{'' if done.conversations == 1 else 's'}"
    print(f"Encrypted {count} under the new key. Set HANDRAIL_KEY to it, and restart the workers.")
    if done.damaged:
        raise StoreError(
            f"Parts of {len(done.damaged)} had been altered, and are left as they were. The first "
            f"is stored as {done.damaged[0]}. `handrail verify` checks an agent's ledgers."
        )
