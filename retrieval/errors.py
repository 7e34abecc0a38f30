"""The exceptions that retrieval raises."""


class RetrievalError(Exception):
    """An expected failure. Its message names the cause and what to do."""


class UnreadableError(RetrievalError):
    """One document cannot be indexed. Its message is the cause, without the file's name."""


def first_line(error: BaseException) -> str:
    """A library's failure, short enough to stand inside a sentence."""
    lines = str(error).strip().splitlines()
    return lines[0][:200].rstrip(".") if lines else type(error).__name__
