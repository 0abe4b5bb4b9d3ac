"""Makes a reasoner of a plain function from labels to a target. The host derives abduction from it, by search."""

import json
import numbers
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from . import abl_pb2 as pb
from .backend import Backend, Mistake
from .server import serve

Term = bool | int | str | tuple["Term", ...]


class Label(NamedTuple):
    """What one concept says of one item. Labels come by slot, then by the slot's concepts."""

    slot: str
    concept: str
    value: Any  # the class, as an int or a str; a bool for a yes/no concept


class Atom:
    """A target atom, such as Atom("sum", 7)."""

    def __init__(self, name: str, *args: Term) -> None:
        self.name, self.args = name, args

    def __str__(self) -> str:
        return f"{self.name}({','.join(map(_format, self.args))})" if self.args else self.name


class Impossible(Exception):
    """Rules a labelling out, as a constraint does."""


Target = Term | list[Atom] | None
Function = Callable[[list[Label], str], Target]


def serve_function(name: str, function: Function, version: str = "1") -> NoReturn:
    """Offers function(labels, context) to the host. It must always give the same answer, since answers are cached.

    For a task with one target predicate it may return a bare value: a bool for a predicate without arguments, a term
    for one argument, or a tuple for several. For any task it may return a list of the atoms that hold, or None.
    """
    serve(_Reasoner(name, function, version))


@dataclass
class _NoOptions:
    pass


class _Reasoner(Backend[_NoOptions]):
    service = "abduction"
    capabilities = ("deduce-only", "own-knowledge")

    def __init__(self, name: str, function: Function, version: str) -> None:
        super().__init__(name, _NoOptions(), "A Python function from labels to a target", version)
        self.function = function

    def Deduce(self, request: pb.DeduceRequest) -> pb.DeduceResponse:
        targets = [(target.name, target.arity) for target in request.knowledge.targets]
        conclusions = [self._conclude(labels, context, targets) for labels, context in _cases(request)]
        indices: dict[str, int] = {}
        values = [indices.setdefault(atom, len(indices)) for atoms in conclusions for atom in atoms or ()]
        return pb.DeduceResponse(
            atoms=list(indices),
            targets=pb.IntRows(lengths=[len(atoms or ()) for atoms in conclusions], values=values),
            violated=[atoms is None for atoms in conclusions],
        )

    def _conclude(self, labels: list[Label], context: str, targets: Sequence[tuple[str, int]]) -> list[str] | None:
        try:
            atoms = _atoms(self.function(labels, context), targets)
            for atom in atoms:
                if (atom.name, len(atom.args)) not in targets:
                    raise ValueError(f"{atom} is not an atom of the task's targets")
            return sorted(set(map(str, atoms)))
        except Impossible:
            return None
        except Exception as error:
            given = ", ".join(f"{label.slot}.{label.concept}={label.value}" for label in labels)
            raise Mistake(f"the function {self.name} fails on {given}: {type(error).__name__}: {error}") from error


def _cases(request: pb.DeduceRequest) -> Iterator[tuple[list[Label], str]]:
    concepts = request.knowledge.concepts
    classes = [[_parse(term) for term in concept.classes] or [False, True] for concept in concepts]
    shapes = [
        (
            [
                [Label(slot.name, concepts[c].name, v) for v in classes[c]]
                for slot in shape.slots
                for c in slot.concepts
            ],
            shape.context.decode(errors="replace"),
        )
        for shape in request.cases.shapes
    ]
    chosen = iter(request.cases.labels.values)
    for index in request.cases.shape:
        choices, context = shapes[index]
        yield [choice[next(chosen)] for choice in choices], context


def _atoms(value: Target, targets: Sequence[tuple[str, int]]) -> list[Atom]:
    if value is None or isinstance(value, list):
        return value or []
    if len(targets) != 1:
        raise TypeError("with several target predicates, it must return a list of Atom")
    name, arity = targets[0]
    if arity == 0 and value in (True, False):
        return [Atom(name)] if value else []
    return [Atom(name, *value) if arity > 1 and isinstance(value, tuple) else Atom(name, value)]


_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_IDENTIFIER = re.compile(r"(?!not$)_*[a-z][A-Za-z0-9_']*")
_INTEGERS = range(-(2**31), 2**31)


def _parse(term: str) -> int | str:
    if term.startswith('"'):
        return json.loads(term, strict=False)
    return int(term) if _INTEGER.fullmatch(term) else term


def _format(term: object) -> str:
    if isinstance(term, bool):
        return str(term).lower()
    if isinstance(term, numbers.Integral):
        if int(term) not in _INTEGERS:
            raise ValueError(f"{term} does not fit the logic's integers, which have 32 bits")
        return str(term)
    if isinstance(term, tuple):
        return f"({','.join(map(_format, term))}{',' * (len(term) == 1)})"
    if not isinstance(term, str):
        raise TypeError(f"{term!r} is no term: return a bool, an int, a str or a tuple of these")
    if _IDENTIFIER.fullmatch(term) or _INTEGER.fullmatch(term) and int(term) in _INTEGERS:
        return term
    return '"' + term.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
