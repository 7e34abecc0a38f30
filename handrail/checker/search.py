"""A breadth-first search of the real machine, a turn at a time."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from handrail.checker import inputs
from handrail.checker.analysis import Analysis
from handrail.checker.inputs import Input, Lapse
from handrail.checker.keys import Key, Room
from handrail.checker.moves import Moves, Turn
from handrail.checker.symbols import Meanings, Symbols, UndeterminedError
from handrail.definition.rules import Requirement
from handrail.errors import InputError
from handrail.machine import Machine
from handrail.machine.effects import Decision, Move, Transition
from handrail.machine.snapshot import Phase, Snapshot

FAULTS = ("blocked", "unset", "secret-gone", "ask-again")


@dataclass(frozen=True)
class Sighting:
    """Something seen on the way: a fault, a transition, or a state at rest."""

    code: str
    state: str | None
    subject: Requirement | str | None = None


@dataclass
class Position:
    snapshot: Snapshot
    meanings: Meanings
    before: "Position | None" = None
    given: Turn = ()
    has_lapsed: bool = field(init=False)

    def __post_init__(self) -> None:
        lapses = any(isinstance(given, Lapse) for given in self.given)
        self.has_lapsed = lapses or (self.before is not None and self.before.has_lapsed)

    def history(self) -> list[Input]:
        found: list[Input] = []
        position: Position | None = self
        while position:
            found[:0] = position.given
            position = position.before
        return found


@dataclass
class Budget:
    """Counts moves of the machine rather than seconds, so that a verdict is the same everywhere."""

    left: int


@dataclass
class Search(ABC):
    analysis: Analysis
    early: dict[str, set[str]]
    budget: Budget
    forceable: bool = False
    sightings: dict[Sighting, Position] = field(default_factory=dict)
    """Each with the first, and so the shortest, way to it."""
    resting: list[Position] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.blueprint = self.analysis.blueprint
        self.symbols = Symbols(self.analysis)
        self.machine = Machine(self.blueprint, self.symbols)
        self.moves = Moves(self.analysis, self.machine, self.symbols, self.early, self.forceable)
        self._seen: dict[Hashable, list[Room]] = {}
        self._queue: deque[Position] = deque()
        self.settle(Position(self.machine.begin(), {}))

    @property
    def finished(self) -> bool:
        return not self._queue and self.budget.left > 0

    @abstractmethod
    def turns(self, position: Position) -> Iterable[Turn]: ...

    def key(self, position: Position) -> tuple[Hashable, Room]:
        key = Key(self.analysis, position.meanings)
        return (key.of(position.snapshot), key.assumed()), key.room

    def visit(self, position: Position) -> None:
        for turn in self.turns(position):
            self.take(position, turn)

    def before_advancing(self, snapshot: Snapshot) -> Iterable[Snapshot]:
        return (snapshot,)

    def run(self, until: Iterable[Sighting] = ()) -> None:
        wanted = set(until)
        while self._queue and self.budget.left > 0:
            if wanted and wanted <= self.sightings.keys():
                return
            self.visit(self._queue.popleft())

    def take(self, position: Position, turn: Turn) -> None:
        self.symbols.meanings, snapshot = position.meanings, position.snapshot
        moves: list[Move] = []
        try:
            for given in turn:
                moves.append(inputs.apply(self.machine, snapshot, given))
                snapshot = moves[-1].snapshot
        except InputError:
            return
        after = Position(snapshot, position.meanings, position, turn)
        for move in moves:
            self._note(move, after)
        self.settle(after)

    def _note(self, move: Move, position: Position) -> None:
        self.budget.left -= 1
        for effect in move.effects:
            if isinstance(effect, Transition):
                self.sightings.setdefault(Sighting("edge", effect.state, effect.event), position)
            elif isinstance(effect, Decision) and effect.code in FAULTS:
                sighting = Sighting(effect.code, effect.state, effect.subject)
                self.sightings.setdefault(sighting, position)

    def settle(self, start: Position) -> None:
        """Runs on to every rest that the tools' outcomes allow, looking out for endless loops."""
        ahead: list[tuple[Position, tuple[Hashable, ...]]] = [(start, ())]
        while ahead and self.budget.left > 0:
            position, path = ahead.pop()
            snapshot = position.snapshot
            if snapshot.at_rest:
                self._rest(position)
                continue
            run = snapshot.run
            if run and run.phase is Phase.ENTER and not snapshot.undoing:
                node = self.blueprint.nodes[run.state]
                if node.id in self.analysis.joins:
                    key, room = self.key(position)
                    if key in path:
                        self.sightings.setdefault(Sighting("no-pause", run.state), position)
                    if not self._is_new(position, key, room):
                        continue
                    path = (*path, key)
                # A limit ends any loop that passes through it.
                path = () if node.state.limit else path
            ahead += [(following, path) for following in self._advance(position)][::-1]

    def _is_new(self, position: Position, key: Hashable, room: Room) -> bool:
        """After a lapse fewer moves are tried, so that visit does not stand for a full one."""
        own = (Lapse, key) if position.has_lapsed else key
        rooms = self._seen.setdefault(own, [])
        full = self._seen.get(key, ()) if position.has_lapsed else ()
        if any(room <= other for other in (*rooms, *full)):
            return False
        rooms.append(room)
        return True

    def _rest(self, position: Position) -> None:
        if self._is_new(position, *self.key(position)):
            self._queue.append(position)
            self.resting.append(position)
            snapshot = position.snapshot
            if snapshot.run and not (snapshot.retreat or snapshot.clarifying or snapshot.handoff):
                self.sightings.setdefault(Sighting("rest", snapshot.run.state), position)

    def _advance(self, position: Position) -> Iterator[Position]:
        for snapshot in self.before_advancing(position.snapshot):
            self.symbols.meanings = meanings = position.meanings
            try:
                move = self.machine.advance(snapshot)
            except UndeterminedError as error:
                for meaning in error.possibilities:
                    known = {**meanings, error.symbol: meaning}
                    yield from self._advance(Position(snapshot, known, position))
                continue
            after = Position(move.snapshot, meanings, position)
            self._note(move, after)
            if move.need is None:
                yield after
                continue
            for returned in self.moves.results(move.need):
                self.symbols.meanings = meanings
                resolved = self.machine.resolve(move.snapshot, returned.result)
                following = Position(resolved.snapshot, meanings, after, (returned,))
                self._note(resolved, following)
                yield following


@dataclass
class Exact(Search):
    """Real conversations among a few flows. Whatever it finds can be replayed."""

    flows: tuple[str, ...] = ()
    digress: bool = False

    def key(self, position: Position) -> tuple[Hashable, Room]:
        key, room = super().key(position)
        return (key, frozenset(position.snapshot.counts.items())), room

    def turns(self, position: Position) -> Iterator[Turn]:
        snapshot = position.snapshot
        yield from self.moves.at_rest(snapshot, position.has_lapsed)
        is_free = not (snapshot.retreat or position.has_lapsed) and snapshot.handoff is None
        if len(snapshot.runs) <= self.digress and is_free:
            for flow in self.flows:
                yield from self.moves.starts(flow, another=bool(snapshot.runs))
