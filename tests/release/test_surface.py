"""What a release made public stays, and nothing becomes public by accident."""

from pathlib import Path

from tests.release.surface import surface


def test_the_public_surface_is_the_pinned_one():
    pinned = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())
    found = surface()
    # What a caller had to give may become optional.
    stricter = {line.replace(" = None)", ")") for line in found if line.startswith("python ")}
    stricter |= {f"{line} required" for line in found if line.startswith("http CustomerMessage.")}
    assert pinned - found - stricter == set(), "Released programs depend on these."
    assert found - pinned == set(), "These would be public for good. If so meant, pin them."
