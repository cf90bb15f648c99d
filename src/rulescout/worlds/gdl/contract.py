"""The network behind the Simulator and JointSimulator contracts."""

from rulescout.core.kernel import Words, entry, kernel, routine
from rulescout.core.logic import TOP_GOAL
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.core.simulator import header, mix
from rulescout.worlds.gdl.circuit import circuit, first_holding, holds, load, make_move, store_next
from rulescout.worlds.gdl.network import PAST_BOUND_SIGNAL, TERMINAL_SIGNAL
from rulescout.worlds.gdl.states import ROLE


@kernel
def _first_move(tables: Words, role: int) -> int:
    return int(tables[circuit(tables).first_moves + role])


@kernel
def _legal_from(tables: Words, role: int, move: int) -> int:
    """The role's first legal move from `move` on, or else the first move of the next role."""
    legal = circuit(tables).legal
    return first_holding(tables, legal + move, legal + _first_move(tables, role + 1)) - legal


@routine
def _count(tables: Words, role: int) -> int:
    count, move = 0, _legal_from(tables, role, _first_move(tables, role))
    while move < _first_move(tables, role + 1):
        count, move = count + 1, _legal_from(tables, role, move + 1)
    return count


@routine
def _pick(tables: Words, role: int, pick: int) -> None:
    move = _first_move(tables, role) - 1
    for _ in range(pick + 1):
        move = _legal_from(tables, role, move + 1)
    make_move(tables, role, move)


@routine
def _goal(tables: Words, role: int) -> int:
    net, best = circuit(tables), 0
    end = net.goals + tables[net.first_goals + role + 1]
    node = first_holding(tables, net.goals + tables[net.first_goals + role], end)
    while node < end:
        best, node = tables[net.goal_values + node - net.goals], first_holding(tables, node + 1, end)
    return best


@routine
def _judge(tables: Words, state: Words) -> None:
    """Fill in the header. A state is marked full if it is past the numeric bound, or if a role is stuck."""
    load(tables, state)
    net, top, own = circuit(tables), header(state), _goal(tables, state[ROLE])
    top.score, ended = own, holds(tables, net.signals + TERMINAL_SIGNAL)
    top.full |= holds(tables, net.signals + PAST_BOUND_SIGNAL)
    ahead = net.roles > 1
    for role in range(net.roles):
        if ended:
            ahead &= role == state[ROLE] or _goal(tables, role) < own
        else:
            top.full |= _legal_from(tables, role, _first_move(tables, role)) == _first_move(tables, role + 1)
    if ended and not top.full:
        top.outcome = WIN if ahead or own >= TOP_GOAL else LOSE


@kernel
def _begin(tables: Words, state: Words) -> bool:
    """Load a state, and say whether play goes on from it."""
    load(tables, state)
    return header(state).outcome == RUNNING and not header(state).full


@routine
def _finish(tables: Words, state: Words) -> None:
    store_next(tables, state)
    header(state).tick += 1
    net = circuit(tables)
    header(state).full = holds(tables, net.past_bound)
    net.strayed |= header(state).full
    _judge(tables, state)
    net.strayed |= holds(tables, net.signals + PAST_BOUND_SIGNAL)


@entry
def judge(tables: Words, state: Words) -> bool:
    """Fill in the header, and say whether the state is within the numeric bound."""
    _judge(tables, state)
    return not holds(tables, circuit(tables).signals + PAST_BOUND_SIGNAL)


@entry
def step(tables: Words, state: Words, action: int) -> None:
    """The other roles move at random. An action that is not legal stands for one that is."""
    if not _begin(tables, state):
        return
    for role in range(circuit(tables).roles):
        move = _first_move(tables, role) + action
        if role != state[ROLE]:
            header(state).random = mix(header(state).random)
            _pick(tables, role, (header(state).random & 0xFFFFFFFF) * _count(tables, role) >> 32)
        elif holds(tables, circuit(tables).legal + move):
            make_move(tables, role, move)
        else:
            _pick(tables, role, action % _count(tables, role))
    _finish(tables, state)


@entry
def legal(tables: Words, state: Words, out: Words) -> int:
    load(tables, state)
    role, count = state[ROLE], 0
    move = _legal_from(tables, role, _first_move(tables, role))
    while move < _first_move(tables, role + 1):
        out[count], count = move - _first_move(tables, role), count + 1
        move = _legal_from(tables, role, move + 1)
    return count


@entry
def choices(tables: Words, state: Words, role: int) -> int:
    load(tables, state)
    return _count(tables, role)


@entry
def advance(tables: Words, state: Words, picks: Words) -> None:
    if _begin(tables, state):
        for role in range(circuit(tables).roles):
            _pick(tables, role, picks[role])
        _finish(tables, state)


@entry
def goal(tables: Words, state: Words, role: int) -> int:
    load(tables, state)
    return _goal(tables, role)
