from collections.abc import Iterator

import pytest

from tests.understanding.support import Customer


def _customer(name: str, folders: pytest.TempPathFactory) -> Iterator[Customer]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HANDRAIL_HOME", str(folders.mktemp(name)))
        patch.delenv("HANDRAIL_MODEL", raising=False)
        customer = Customer(name)
    with customer.agent:
        yield customer


@pytest.fixture(scope="session")
def inn(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Customer]:
    yield from _customer("inn", tmp_path_factory)


@pytest.fixture(scope="session")
def desk(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Customer]:
    yield from _customer("desk", tmp_path_factory)


@pytest.fixture(scope="session")
def claims(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Customer]:
    yield from _customer("claims", tmp_path_factory)
