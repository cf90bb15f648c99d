"""Table 2 of the association rule mining paper, from ten random episodes of aliens.

python benchmarks/mining_table.py GVGAI_GAMES_FOLDER/aliens.txt
"""

import sys
from functools import reduce
from operator import or_

import rulescout
from rulescout.learning.mining.items import Attribute

# Each rule's conditions, its effect, and the published support and confidence.
PUBLISHED = [
    (["ActionLeft"], "MoveLeft", 0.32, 1.00),
    (["ActionRight"], "MoveRight", 0.31, 0.98),
    (["ActionUse"], "Stay", 0.36, 1.00),
    (["ObjectAbove", "ActionUse"], "Stay", 0.05, 1.00),
    (["ObjectAbove", "ActionLeft"], "MoveLeft", 0.05, 1.00),
    (["ObjectAbove", "ActionRight"], "MoveRight", 0.06, 0.92),
    (["SpriteCollision"], "HigherScore", 0.06, 1.00),
    (["HigherScore"], "SpriteCollision", 0.06, 1.00),
    (["PlayerCollision", "ScoreDecrease"], "GameLost", 1.00, 1.00),
]
# The paper's items name no kinds or amounts, so each stands for several of ours.
MEANINGS = {
    "ActionLeft": lambda item: str(item) == "left is pressed",
    "ActionRight": lambda item: str(item) == "right is pressed",
    "ActionUse": lambda item: str(item) == "use is pressed",
    "MoveLeft": lambda item: str(item) == "player moves left",
    "MoveRight": lambda item: str(item) == "player moves right",
    "Stay": lambda item: item.attribute == Attribute.STAYS,
    "ObjectAbove": lambda item: item.attribute == Attribute.ABOVE,
    "SpriteCollision": lambda item: item.attribute == Attribute.COLLISION,
    "PlayerCollision": lambda item: item.attribute == Attribute.TOUCHES,
    "HigherScore": lambda item: item.attribute == Attribute.SCORE_CHANGE and item.values[0] > 0,
    "ScoreDecrease": lambda item: item.attribute == Attribute.SCORE_CHANGE and item.values[0] < 0,
    "GameLost": lambda item: str(item) == "lose",
}


def main(game: str) -> None:
    mined = rulescout.mine(game, levels=[0], episodes=10)
    ticks, items = mined.transactions, mined.transactions.covers(least=1)
    covers = {
        word: reduce(or_, (cover for item, cover in items.items() if means(item)), 0)
        for word, means in MEANINGS.items()
    }
    print("| Rule | Published | Ours |\n|---|---|---|")
    for when, then, support, confidence in PUBLISHED:
        tried = covers[when[0]] & covers[when[-1]]
        hits = (tried & covers[then]).bit_count()
        # The paper gives an ending's support among the last ticks.
        total = covers[then].bit_count() if then == "GameLost" else len(ticks)
        ours = f"{hits / total:.2f} / {hits / tried.bit_count():.2f}"
        print(f"| {', '.join(when)} -> {then} | {support:.2f} / {confidence:.2f} | {ours} |")
    print(f"\n{len(ticks):,} ticks\n{mined}")


if __name__ == "__main__":
    main(sys.argv[1])
