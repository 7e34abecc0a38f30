"""What a release made public stays, and nothing becomes public by accident."""

from pathlib import Path

from tests.release.surface import surface


def test_the_public_surface_is_the_pinned_one():
    pinned = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())
    found = surface()
    assert pinned - found == set(), "Released programs depend on these."
    assert found - pinned == set(), "These would be public for good. If so meant, pin them."
