"""What influences what: the facts and moves that a conclusion can depend on, read off the rules."""

from collections.abc import Iterable

from rulescout.agents.strategies.given.board import Board
from rulescout.agents.strategies.given.proofs import Prover, Theory
from rulescout.agents.strategies.given.terms import Binding, blanked, match, term_of
from rulescout.core.rulesheet import DISTINCT, DOES, TRUE, Relation, Rule, Term, relation, substitute


class Causes:
    """The facts of a state and the moves that bear on one conclusion, within a single move."""

    def __init__(self, theory: Theory, effect: Term) -> None:
        self._theory, self._prover = theory, Prover(theory)
        self._leaves: list[tuple[Term, list[Term]]] = []
        self._verdicts: dict[str, bool] = {}
        waiting = [blanked(effect, {})]
        asked = set(waiting)
        while waiting:
            call = waiting.pop()
            for rule in theory.rules.get(relation(call), ()):
                fresh = set(self._read(rule, call)) - asked
                asked |= fresh
                waiting += fresh
        self.facts: set[Relation] = {relation(leaf[1]) for leaf, _ in self._leaves if relation(leaf) == TRUE}
        self.moves: set[Relation] = {relation(leaf[2]) for leaf, _ in self._leaves if relation(leaf) == DOES}

    def patterns(self) -> list[Term]:
        """The facts as the rules write them."""
        return [leaf[1] for leaf, _ in self._leaves if relation(leaf) == TRUE]

    def _read(self, rule: Rule, call: Term) -> list[Term]:
        """Keep a rule's facts and moves, with the static literals that narrow them, and return the rest."""
        binding: Binding = {}
        if not match(rule.head, call, binding):
            return []
        sheet = self._theory.sheet
        guards = [
            substitute(atom, binding)
            for atom, positive in rule.body
            if positive and relation(atom) not in (*sheet.dynamic, *sheet.built_in, DISTINCT)
        ]
        # A table of more than two columns is geometry or arithmetic, and says nothing of types.
        guards = [guard for guard in guards if relation(guard)[1] <= 2]
        if not all(map(self._prover.prove, guards)):
            return []
        atoms = [atom for atom, _ in rule.body if relation(atom) in sheet.dynamic]
        self._leaves += [(substitute(a, binding), guards) for a in atoms if relation(a) in (TRUE, DOES)]
        return [blanked(atom, binding) for atom in atoms if relation(atom) not in (TRUE, DOES)]

    def include(self, move: str) -> bool:
        """Whether this very move, or any that its variables allow, bears on the conclusion."""
        if move not in self._verdicts:
            self._verdicts[move] = any(
                self._fits(leaf[2], guards, blanked(term_of(move), {}))
                for leaf, guards in self._leaves
                if relation(leaf) == DOES
            )
        return self._verdicts[move]

    def involve(self, fact: Term) -> bool:
        """Whether a rule asks after a fact like this, of a piece that it narrows down by type."""
        leaves = ((leaf[1], guards) for leaf, guards in self._leaves if relation(leaf) == TRUE)
        return any(guards and self._fits(pattern, guards, fact) for pattern, guards in leaves)

    def _fits(self, pattern: Term, guards: list[Term], term: Term) -> bool:
        binding: Binding = {}
        return match(pattern, term, binding) and all(
            self._prover.prove(substitute(g, binding)) for g in guards
        )


def links(board: Board, move: str, piece: str, facts: Iterable[Term]) -> bool:
    """Whether a rule about a move ties it to a piece by types and properties, wherever either may be."""
    theory, prover = board.theory, Prover(board.theory, facts)
    for rule in theory.sheet.rules:
        atoms = [atom for atom, positive in rule.body if positive]
        binding: Binding = {}
        if any(relation(a) == DOES and match(a[2], blanked(term_of(move), {}), binding) for a in atoms):
            tables = (
                a for a in atoms if relation(a) in theory.facts.atoms and not theory.rules.get(relation(a))
            )
            traits = (a for a in atoms if relation(a) == TRUE and relation(a[1]) not in board.coordinates)
            if any(piece in values.values() for values in prover.solve([*traits, *tables], binding)):
                return True
    return False
