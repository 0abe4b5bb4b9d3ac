import unittest

from abl_plugin import Mistake
from abl_plugin import abl_pb2 as pb
from abl_plugin.function import Atom, Function, Impossible, Label, Target, _Reasoner


def deduce(function: Function, *targets: tuple[str, int]) -> pb.DeduceResponse:
    knowledge = pb.Knowledge(
        concepts=[pb.Concept(name="kind", classes=["-7", "cat", r'"T \"x\""']), pb.Concept(name="star")],
        targets=[pb.Predicate(name=name, arity=arity) for name, arity in targets],
    )
    shape = pb.Shape(slots=[pb.Slot(name="a", concepts=[0, 1]), pb.Slot(name="b", concepts=[0])], context=b"at(1).")
    cases = pb.Cases(shapes=[shape], shape=[0], labels=pb.IntRows(lengths=[3], values=[2, 1, 0]))
    return _Reasoner("f", function, "1").Deduce(pb.DeduceRequest(knowledge=knowledge, cases=cases))


def returning(value: Target) -> Function:
    return lambda *_: value


class FunctionTest(unittest.TestCase):
    def test_labels_are_python_values(self) -> None:
        def check(labels: list[Label], context: str) -> None:
            self.assertEqual(labels, [("a", "kind", 'T "x"'), ("a", "star", True), ("b", "kind", -7)])
            self.assertEqual(context, "at(1).")
            raise Impossible

        self.assertEqual(deduce(check, ("t", 0)).violated, [True])

    def test_values_become_atoms(self) -> None:
        table: list[tuple[Target, int, list[str]]] = [
            (True, 0, ["t"]),
            (False, 0, []),
            (None, 1, []),
            (0, 1, ["t(0)"]),
            (False, 1, ["t(false)"]),
            ("cat", 1, ["t(cat)"]),
            ("not", 1, ['t("not")']),
            ('a"). b("', 1, [r't("a\"). b(\"")']),
            ((3, 2), 1, ["t((3,2))"]),
            ((3, "007"), 2, ['t(3,"007")']),
            ([Atom("t", 2), Atom("t", 1), Atom("t", 2)], 1, ["t(1)", "t(2)"]),
        ]
        for value, arity, atoms in table:
            with self.subTest(value):
                self.assertEqual(deduce(returning(value), ("t", arity)).atoms, atoms)

    def test_bad_values_are_mistakes_that_show_the_labels(self) -> None:
        table: list = [(1.5, "is no term"), (2**31, "32 bits"), ([Atom("u")], "not an atom of")]
        for value, message in table:
            with self.subTest(value), self.assertRaisesRegex(Mistake, f"b.kind=-7: .*{message}"):
                deduce(returning(value), ("t", 1))
