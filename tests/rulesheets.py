"""Small GDL games for the tests."""

from rulescout import GdlGame
from rulescout.core.kif import parse_rulesheet

CLOCK = """
(init (clock 0))
(<= (next (clock ?u)) (true (clock ?t)) (+ ?t 1 ?u))
"""
# The key is at one end of a corridor, and the door at the other.
CORRIDOR = f"""(role walker) (init (at 3)) {CLOCK}
(<= (legal walker left) (true (at ?x)) (> ?x 1))
(<= (legal walker right) (true (at ?x)) (> 5 ?x))
(<= (legal walker take) (true (at 1)) (not (true key)))
(<= (next (at ?y)) (true (at ?x)) (does walker left) (- ?x 1 ?y))
(<= (next (at ?y)) (true (at ?x)) (does walker right) (+ ?x 1 ?y))
(<= (next (at 1)) (does walker take))
(<= (next key) (or (true key) (does walker take)))
(<= out (true key) (true (at 5)))
(<= terminal (or out (true (clock 12))))
(<= (goal walker 100) out)
(<= (goal walker 0) (not out))
"""
# Each takes one or two sticks in turn, and who takes the last wins. From seven, the first must take one.
STICKS = """(role first) (role second) (init (sticks 7)) (init (turn first))
(handful 1) (handful 2)
(<= (legal ?r (take ?n)) (true (turn ?r)) (true (sticks ?s)) (handful ?n) (>= ?s ?n))
(<= (legal ?r noop) (role ?r) (not (true (turn ?r))))
(<= (next (sticks ?t)) (true (sticks ?s)) (does ?r (take ?n)) (- ?s ?n ?t))
(<= (next (turn ?r)) (does ?r noop))
(<= terminal (true (sticks 0)))
(<= (goal ?r 0) (true (turn ?r)))
(<= (goal ?r 100) (role ?r) (not (true (turn ?r))))
"""
# Three bid at once, and a bid that is above both others wins.
AUCTION = """(role a) (role b) (role c) (sum 1) (sum 2) (sum 3)
(<= (legal ?r (bid ?n)) (role ?r) (sum ?n))
(<= (next (bid ?r ?n)) (does ?r (bid ?n)))
(<= terminal (true (bid a ?n)))
(<= (matched ?r) (true (bid ?r ?n)) (true (bid ?s ?m)) (distinct ?r ?s) (>= ?m ?n))
(<= (goal ?r 0) (matched ?r))
(<= (goal ?r 100) (role ?r) (not (matched ?r)))
"""


def game_of(text, **options):
    return GdlGame(parse_rulesheet(text, "game.kif"), **options)
