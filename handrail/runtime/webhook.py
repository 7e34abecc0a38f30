"""Posts the outbox to the business, signed as Standard Webhooks says, until it is accepted."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import cached_property

import httpx
from standardwebhooks import Webhook as Signer

from handrail.errors import InputError, StoreError
from handrail.store.port import Notice
from handrail.store.store import Store

TIMEOUT_SECONDS = 10.0
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1.0, 300.0
AT_ONCE, BATCH = 8, 256
_ENCODED = "whsec_"
log = logging.getLogger("handrail")


def _address(url: str) -> httpx.URL:
    # It is never quoted, as it can hold a password.
    with suppress(httpx.InvalidURL):
        if (address := httpx.URL(url)).scheme in ("http", "https") and address.host:
            return address
    raise InputError("HANDRAIL_WEBHOOK_URL must be a URL that starts with https:// or http://.")


def _signer(secret: str | None) -> Signer:
    if secret is None:
        raise InputError("Set HANDRAIL_WEBHOOK_SECRET, which signs what goes to the webhook.")
    try:
        return Signer(secret if secret.startswith(_ENCODED) else secret.encode())
    except Exception:
        raise InputError(f"In HANDRAIL_WEBHOOK_SECRET, base64 must follow {_ENCODED}.") from None


class Webhook:
    def __init__(self, store: Store, url: str, secret: str | None) -> None:
        self._store, self._url, self._signer = store, _address(url), _signer(secret)
        self._guard, self._closing = threading.Lock(), threading.Event()
        self._sending: dict[str, Future[None]] = {}

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client(timeout=TIMEOUT_SECONDS, headers={"User-Agent": "handrail"})

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(AT_ONCE, "handrail-webhook")

    def start(self) -> list[Future[None]]:
        """Begins to send what is due: conversations side by side, and each one's in order."""
        with self._guard:
            self._sending = {name: job for name, job in self._sending.items() if not job.done()}
            for name in self._store.outbox.due(BATCH) if len(self._sending) < BATCH else ():
                if name not in self._sending:
                    self._sending[name] = self._threads.submit(self._send, self._client, name)
            return list(self._sending.values())

    def _send(self, client: httpx.Client, name: str) -> None:
        outbox = self._store.outbox
        try:
            with closing(outbox.taken(name)) as notices:
                for notice in notices:
                    if self._closing.is_set():
                        return
                    if refusal := self._post(client, notice):
                        # Waiting as long again as it has waited doubles the pause each time.
                        pause = min(max(notice.age, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
                        outbox.postpone(name, pause)
                        log.warning("The webhook %s. The next try is in %.0f s.", refusal, pause)
                        return
                    outbox.dismiss(name, notice)
        except StoreError as error:
            log.warning("A notice for the webhook stays in the store: %s", error)
            with suppress(StoreError):
                outbox.postpone(name, TIMEOUT_SECONDS)

    def _post(self, client: httpx.Client, notice: Notice) -> str | None:
        """Why it was not accepted."""
        name, now = f"msg_{notice.id}", datetime.now(UTC).replace(microsecond=0)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(name, now, notice.body.decode()),
        }
        try:
            # Streamed, so that the answer's body is never read.
            with client.stream("POST", self._url, content=notice.body, headers=headers) as answer:
                return None if answer.is_success else f"answered {answer.status_code}"
        except httpx.HTTPError as error:
            return f"gave no answer ({type(error).__name__})"

    def close(self) -> None:
        """Waits only for the posts under way. The rest stay in the store."""
        with self._guard:
            self._closing.set()
            if threads := vars(self).pop("_threads", None):
                threads.shutdown(cancel_futures=True)
                vars(self).pop("_client").close()
            self._closing.clear()
