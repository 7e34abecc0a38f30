import pytest

from tests.execution.parts import Shop


@pytest.fixture
def shop():
    shop = Shop()
    with shop.agent:
        yield shop
