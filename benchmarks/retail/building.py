"""The retail agent, bound to one shop."""

import atexit
import shutil
import tempfile
from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.retail.agent.tools import Desk
from benchmarks.retail.backend import Shop
from handrail import Agent, Definition
from handrail.definition import yaml_file

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

FOLDER = Path(__file__).parent / "agent"


@cache
def _definition(data: Path) -> Definition:
    # The policy gets a folder of its own, since the tasks and the database lie beside it.
    manuals = Path(tempfile.mkdtemp(prefix="retail-"))
    atexit.register(shutil.rmtree, manuals, ignore_errors=True)
    shutil.copy(data / "policy.md", manuals)
    definition, _ = yaml_file.load(FOLDER / "agent.yaml", Definition)
    return definition.model_copy(update={"knowledge": manuals})


def build(
    shop: Shop,
    data: Path,
    model: "BaseChatModel | str | None" = None,
    clock: Callable[[], datetime] | None = None,
) -> Agent:
    tools = Desk(shop).code().values()
    return Agent(_definition(Path(data)), tools, model=model, store="memory", clock=clock)
