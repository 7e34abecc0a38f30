import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from retrieval import Index, RetrievalError, default_encoder


def test_only_what_changed_is_embedded_again(index, folder):
    first = index.ingest()
    assert (first.added, first.embedded) == (4, first.chunks)
    fees = folder / "fees.md"
    fees.write_text(fees.read_text().replace("$15", "$19"))
    (folder / "savings.md").unlink()
    (folder / "transfers.md").rename(folder / "payments.md")
    second = index.ingest()
    assert (second.added, second.updated, second.removed, second.unchanged) == (1, 1, 2, 1)
    assert second.embedded == 1
    assert "$19" in index.search("overdraft charge")[0].text
    assert {found.document for found in index.search("money", k=99)} == {
        "fees.md",
        "payments.md",
        "security.md",
    }


def test_an_unchanged_folder_does_no_work(index, folder):
    index.ingest()
    (folder / "fees.md").touch()
    calls = []
    report = index.ingest(lambda *step: calls.append(step))
    assert (report.changed, report.unchanged, report.embedded, calls) == (False, 4, 0, [])


def test_an_edit_that_keeps_size_and_date_is_seen(index, folder, monkeypatch):
    monkeypatch.setattr("retrieval.survey._SETTLED_NS", 0)
    index.ingest()
    fees = folder / "fees.md"
    before = fees.stat()
    fees.write_text(fees.read_text().replace("$15", "$19"))
    os.utime(fees, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert index.ingest().updated == 1


def test_bad_files_are_named_and_the_rest_goes_in(index, folder):
    (folder / "broken.pdf").write_text("not a PDF")
    (folder / "old.doc").write_text("x")
    (folder / "gone.md").symlink_to(folder / "nowhere")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.txt")
    with (folder / "huge.pdf").open("wb") as file:
        file.truncate(101_000_000)
    for litter in ("~$fees.docx", ".DS_Store", "Thumbs.db", "fees.md~"):
        (folder / litter).write_text("x")
    expected = {
        "broken.pdf": "corrupt",
        "gone.md": "cannot be read",
        "huge.pdf": "too large: over 100 MB",
        "old.doc": "save it as .docx",
        "pipe.txt": "not a regular file",
    }
    for report in (index.ingest(), index.ingest()):
        assert report.documents == 4
        assert dict(report.skipped).keys() == expected.keys()
        assert all(expected[name] in cause for name, cause in report.skipped)


def test_a_missing_folder_is_an_error_and_keeps_the_index(index, folder):
    with pytest.raises(RetrievalError, match="has not been ingested"):
        index.search("fees")
    index.ingest()
    shutil.rmtree(folder)
    with pytest.raises(RetrievalError, match="does not exist"):
        index.ingest()
    assert index.search("fees")
    folder.mkdir()
    assert index.ingest().removed == 4
    assert index.search("fees") == []


def test_another_embedding_model_is_detected(index, folder, index_home):
    index.ingest()
    with Index(folder, index_home, embeddings=DeterministicFakeEmbedding(size=384)) as other:
        for use in (other.ingest, lambda: other.search("fees")):
            with pytest.raises(RetrievalError, match=r"built with .*MiniLM.*--rebuild"):
                use()
        assert other.ingest(rebuild=True).added == 4
        assert other.search("fees")
    with pytest.raises(RetrievalError, match="built with"):
        index.search("fees")


def test_a_newer_format_is_refused_and_damage_is_repaired(index, index_home):
    index.ingest()
    (manifest,) = index_home.rglob("manifest.json")
    manifest.write_text('{"format": 99}')
    with pytest.raises(RetrievalError, match="format 99"):
        index.ingest()
    manifest.write_text("{")
    assert index.ingest().added == 4
    (database,) = index_home.rglob("chroma.sqlite3")
    database.write_bytes(b"damaged" * 1000)
    with pytest.raises(RetrievalError, match="--rebuild"):
        index.search("fees")
    index.ingest(rebuild=True)
    assert index.search("fees")


class OpenAIEmbeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        vectors = default_encoder().embed_documents(texts)
        body = json.dumps({"data": [{"embedding": vector} for vector in vectors]}).encode()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body)


def test_an_openai_model_is_chosen_by_name_and_its_failure_keeps_the_index(
    folder, index_home, monkeypatch
):
    with ThreadingHTTPServer(("127.0.0.1", 0), OpenAIEmbeddings) as server:
        server.status = 200
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "test")
        with Index(folder, index_home, embeddings="openai:text-embedding-3-small") as index:
            index.ingest()
            (folder / "new.md").write_text("Branches open at nine.")
            server.status = 401
            with pytest.raises(RetrievalError, match=r"text-embedding-3-small.* failed"):
                index.ingest()
            server.status = 200
            assert index.search("I mislaid my card")[0].document == "security.md"
        server.shutdown()


def test_an_unknown_model_name_is_refused(folder, index_home):
    with pytest.raises(RetrievalError, match="provider:model"):
        Index(folder, index_home, embeddings="nonsense")


def forget_readers(index_home):
    """Leaves the manifest as it was written before readers had editions."""
    (file,) = index_home.rglob("manifest.json")
    manifest = json.loads(file.read_text())
    for entry in manifest["entries"].values():
        del entry["reader"], entry["notes"]
    file.write_text(json.dumps(manifest))


def test_files_that_an_older_reader_misread_are_read_again(index, folder, index_home, monkeypatch):
    (folder / "parking.html").write_text("Parking is $25<sup>1</sup> a night.")
    with monkeypatch.context() as older:
        older.setattr("retrieval.formats.runs._lowered", lambda before, text, *_: text)
        index.ingest()
    forget_readers(index_home)
    with Index(folder, index_home) as reopened:
        assert reopened.search("parking")[0].text == "Parking is $251 a night."
        report = reopened.ingest()
        assert (report.updated, report.unchanged, report.embedded) == (1, 4, 1)
        assert report.notes == (("parking.html", "left out footnote marks"),)
        assert reopened.search("parking")[0].text == "Parking is $25 a night."


def test_a_newer_reader_that_reads_the_same_changes_nothing(index, folder, index_home):
    index.ingest()
    forget_readers(index_home)
    with Index(folder, index_home) as reopened:
        report, calls = reopened.ingest(), []
        assert (report.changed, report.unchanged, report.embedded) == (False, 4, 0)
        reopened.ingest(lambda *step: calls.append(step))
        assert calls == []
