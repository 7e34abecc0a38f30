import asyncio

import pytest
from langchain_core.documents import Document

from retrieval import Excerpt, Index, RetrievalError, in_scope, scope_names, unmatched
from retrieval.keywords import Keywords


def test_one_question_gets_different_manuals_in_different_scopes(manuals):
    def best(*scope):
        return manuals["bank"].search("how long does it take", scope=scope)[0].citation

    assert best("transfers.md") == "transfers.md, Timing"
    assert best("security.md") == "security.md, Lost or stolen cards"
    assert best("transfers.md#limits") == "transfers.md, Limits"
    assert manuals["bank"].search("how long does it take", scope=["nothing.md"]) == []


@pytest.mark.parametrize(
    ("entry", "holds"),
    [
        ("cards", True),
        ("./cards/", True),
        ("card", False),
        ("cards/c#.md", True),
        ("cards/c#.md#Wire transfers", True),
        ("cards/c#.md#wire-transfers", True),
        ("cards/c#.md#Abroad", True),
        ("cards/c#.md#Wire", False),
        ("../cards", False),
    ],
)
def test_what_a_scope_entry_holds(entry, holds):
    excerpt = Excerpt("cards/c#.md", "text", section="Wire transfers > Abroad")
    assert in_scope(excerpt, [entry]) is holds


def test_scopes_are_checked_without_an_index(folder):
    (folder / "old").mkdir()
    (folder / "old" / "terms.txt").write_text("Terms.")
    names = scope_names(folder)
    assert {"old", "old/terms.txt", "fees.md#Overdrafts"} <= set(names)
    assert unmatched(folder, [*names, "fee.md", "fees.md#Pets"]) == ["fee.md", "fees.md#Pets"]


def test_keywords_find_a_code_that_means_nothing_to_the_encoder(index, folder):
    for code in ("E4471", "E4417", "E7441", "E4741"):
        (folder / f"{code[::-1]}x.txt").write_text(f"Error {code} means that you should call us.")
    index.ingest()
    assert "E4417" in index.search("e4417")[0].text


def test_words_side_by_side_count_for_more():
    scores = Keywords(["transfer cancel order", "cancel transfer order", ""]).scores(
        "cancel a transfer"
    )
    assert scores[1] > scores[0] > scores[2] == 0


def test_history_resolves_a_follow_up_and_yields_to_a_new_subject(manuals):
    def best(question, *history):
        return manuals["bank"].search(question, history=history)[0].section

    assert best("how long will that be?", "I lost my card", "We can replace it.").startswith("Lost")
    assert best("how long will that be?", "I sent a transfer to another bank") == "Timing"
    assert best("what is the overdraft charge?", "I lost my card", "Freeze it.") == "Overdrafts"


def test_the_reranker_rescores_within_the_scope(manuals, tmp_path):
    from retrieval.reranker import rerank

    texts = ["Transfers are popular with our customers.", "Transfers arrive within two days."]
    ranked = rerank("How long do transfers take?", [Excerpt("a.md", text) for text in texts])
    assert [each.text for each in ranked] == texts[::-1]
    with Index(manuals["bank"].folder, tmp_path, rerank=True) as index:
        index.ingest()
        found = index.search("can I undo a payment", scope=["transfers.md"], k=2)
    assert [each.document for each in found] == ["transfers.md"] * 2
    assert found[0].section == "Mistakes"


def test_the_langchain_retriever_returns_the_same_excerpts(manuals):
    retriever = manuals["bank"].retriever(["fees.md"], k=2)
    history = ["my balance went below zero"]
    documents = retriever.invoke("how much?", history=history)
    assert asyncio.run(retriever.ainvoke("how much?", history=history)) == documents
    assert list(map(Excerpt.from_document, documents)) == manuals["bank"].search(
        "how much?", scope=["fees.md"], k=2, history=history
    )


def test_a_foreign_document_becomes_an_excerpt():
    loaded = Document("text", metadata={"source": "terms.pdf", "page": 2, "page_label": "3"})
    assert Excerpt.from_document(loaded).citation == "terms.pdf, page 3"
    assert Excerpt.from_document(Document("text", metadata={"page": "iv"})).citation == "unknown"


def test_odd_queries(manuals):
    assert manuals["bank"].search(" ") == []
    assert len(manuals["bank"].search("\x00\ud800 ???", history=["", "\ud800 fee"])) == 3
    with pytest.raises(RetrievalError, match="20,000 characters"):
        manuals["bank"].search("a" * 20_001)
    with pytest.raises(RetrievalError, match="at least one"):
        manuals["bank"].search("fee", k=0)
