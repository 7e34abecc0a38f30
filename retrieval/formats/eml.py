"""A saved e-mail: its subject and its body. Who sent it, and to whom, is nobody's manual."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import MIMEPart

from retrieval.errors import UnreadableError
from retrieval.formats.blocks import Block, Heading
from retrieval.formats.decoding import decode
from retrieval.formats.html import read_markup
from retrieval.formats.notes import Left, Notes
from retrieval.formats.text import read_text

_QUOTED = re.compile(r"^(?:> ?)+", re.MULTILINE)
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    if not any(name in message for name in ("From", "Subject", "Content-Type")):
        raise UnreadableError("not an e-mail: it has no headers; save it again as .eml")
    if message.get_content_type() in _SEALED:
        raise UnreadableError("encrypted or sealed; save its text as another format")
    if subject := str(message.get("Subject", "")).strip():
        yield Heading(subject, 0)
    yield from _part(message, notes)


def _part(part: MIMEPart, notes: Notes) -> Iterator[Block]:
    kind = part.get_content_type()
    attached = part.is_attachment() or part.get_filename()
    if part.defects and not part.is_multipart() and part.get_content_maintype() == "multipart":
        raise UnreadableError("the message's parts cannot be found; save it again as .eml")
    if kind == "multipart/alternative":
        # Only the HTML shows what is struck out, and where a table's cells are.
        forms = [form for form in part.iter_parts() if form.get_body() is not None]
        if forms:
            yield from _part(
                max(forms, key=lambda form: form.get_body(("html",)) is not None), notes
            )
    elif part.is_multipart() and not attached:
        for inner in part.iter_parts():
            yield from _part(inner, notes)
    elif kind in ("text/html", "text/plain") and not attached:
        payload = part.get_payload(decode=True)
        assert isinstance(payload, bytes)
        text = decode(payload, notes, part.get_content_charset(""))
        if kind == "text/html":
            yield from read_markup(text, notes)
        else:
            if str(part.get_param("format")).lower() == "flowed":
                joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
                text = re.sub(r"(?<!^--) \n(?:> ?)*(?=.)", joint, text, flags=re.MULTILINE)
            yield from read_text(_QUOTED.sub("", text))
    elif part.get_content_maintype() == "image" and not part.is_attachment():
        notes.left_out(Left.PICTURES)
    else:
        notes.left_out(Left.ATTACHMENTS, part.get_filename() or kind)
