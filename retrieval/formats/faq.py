"""Questions and answers in JSON, as help desks export them, wherever in the file they are."""

import html
import json
import re
from collections.abc import Iterator

from retrieval.errors import UnreadableError
from retrieval.formats.blocks import Block, Heading, Paragraph
from retrieval.formats.decoding import decode
from retrieval.formats.html import read_markup
from retrieval.formats.markdown import read_markdown
from retrieval.formats.notes import Left, Notes
from retrieval.formats.questions import field_name, is_withheld

# Names of fields in order of preference, without case or punctuation.
_QUESTIONS = ("question", "questiontext", "questions", "q", "pregunta", "frage", "pergunta")
_TITLES = ("title", "name", "subject", "heading")
_ANSWERS = ("answer", "answerhtml", "answertext", "answers", "acceptedanswer", "a", "response")
_TRANSLATED = ("respuesta", "antwort", "réponse", "reponse", "resposta")
_BODIES = ("body", "htmlbody", "bodyhtml", "content", "text")
_GROUPS = ("category", "section", "topic")
_INNER = ("text", "rendered", "html", "value", "answer", "name", "title")
_HTML = re.compile(r"</(?:p|div|li|h\d|table)>|<p>", re.IGNORECASE)
_CATEGORY_LEVEL, _QUESTION_LEVEL = 1, 2

_Fields = dict[str, object]


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    try:
        root = json.loads(decode(data, notes), strict=False)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UnreadableError(f"not valid JSON at {place}: {error.msg}") from error
    entries = list(_entries(root, "", notes))
    if not entries and not notes.sentences():
        raise UnreadableError(
            'JSON without questions and answers; give each entry a "question" and an "answer"'
        )
    # Entries without a category come first, or they would stand under another's.
    categories = sorted(dict.fromkeys(category for category, _, _ in entries), key=bool)
    order = {category: at for at, category in enumerate(categories)}
    current = ""
    for category, question, answer in sorted(entries, key=lambda entry: order[entry[0]]):
        if category != current:
            yield Heading(current := category, _CATEGORY_LEVEL)
        notes.place = question
        yield Heading(question, _QUESTION_LEVEL)
        for block in _marked_up(answer, notes):
            yield Paragraph(block.text) if isinstance(block, Heading) else block


def _entries(node: object, category: str, notes: Notes) -> Iterator[tuple[str, str, str]]:
    if isinstance(node, list):
        for each in node:
            if isinstance(each, list) and len(each) == 2 and isinstance(each[0], str):
                each = {each[0]: each[1]}
            yield from _entries(each, category, notes)
    if not isinstance(node, dict):
        return
    fields = {field_name(key): value for key, value in node.items()}
    asked = _first(fields, (*_QUESTIONS, *_TITLES))
    answered = _first(fields, (*_ANSWERS, *_TRANSLATED, *_BODIES))
    question, answer = _text(fields.get(asked)), _text(fields.get(answered))
    grouped = _first(fields, _GROUPS)
    category = _text(fields.get(grouped)) or category
    if is_withheld(node):
        notes.left_out(Left.DRAFTS, question)
    elif question and answer:
        # Of several wordings of a question, the first heads the answer.
        wording, _, others = question.partition("\n\n")
        yield category, html.unescape(re.sub(r"</?[a-z]+\b[^<>]*>", "", wording)), answer
        _name_rest(node, (asked * (not others), answered, grouped), notes)
    elif asked in _QUESTIONS or answered in _ANSWERS:
        notes.left_out(Left.INCOMPLETE, question or answer)
    else:
        for key, value in node.items():
            if key.rstrip().endswith(("?", "？")) and _text(value):
                yield category, key, _text(value)
            else:
                yield from _entries(value, category if grouped else question or category, notes)


def _name_rest(node: _Fields, used: tuple[str, ...], notes: Notes) -> None:
    """Ids, dates and counts say nothing, but a field of prose may."""
    for key, value in node.items():
        if field_name(key) not in used and len(json.dumps(value).split()) > 3:
            notes.left_out(Left.FIELDS, key)


def _first(fields: _Fields, names: tuple[str, ...]) -> str:
    return next((name for name in names if _text(fields.get(name))), "")


def _text(value: object) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case str() | int() | float():
            return str(value).strip()
        case list() if not any(isinstance(each, dict) and _is_entry(each) for each in value):
            return "\n\n".join(filter(None, map(_text, value)))
        case dict() if not _is_entry(value):
            return _text(next((value[key] for key in _INNER if key in value), None))
    return ""


def _is_entry(node: _Fields) -> bool:
    names = set(map(field_name, node))
    asks = not names.isdisjoint((*_QUESTIONS, *_TITLES))
    return asks and not names.isdisjoint((*_ANSWERS, *_TRANSLATED, *_BODIES))


def _marked_up(text: str, notes: Notes) -> Iterator[Block]:
    return read_markup(text, notes) if _HTML.search(text) else read_markdown(text, notes)
