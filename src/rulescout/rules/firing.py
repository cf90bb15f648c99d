"""Trying an object's rules on what it has met."""

from rulescout.core.kernel import kernel, routine
from rulescout.rules.board import draw
from rulescout.rules.layout import (
    CERTAIN,
    FOUND,
    NOBODY,
    SUBJECT,
    Law,
    Scene,
    among,
    breed_of,
    item,
    law_at,
    object_at,
    piece_at,
    thing_at,
)
from rulescout.rules.phrases import apply, holds


@kernel
def applies(scene: Scene, law: Law, subject: int) -> bool:
    for index in range(law.conditions, law.effects):
        if not holds(scene, piece_at(scene, index), subject):
            return False
    return law.chance == CERTAIN or draw(scene) < law.chance


@routine
def fire(scene: Scene, handle: int, stage: int) -> None:
    """Fire one thing's rules of one stage, for each object in the list FOUND."""
    breed = breed_of(scene, thing_at(scene, handle).kind)
    contacts = scene.book.lengths[FOUND]
    for number in range(breed.rules[stage], breed.rules[stage + 1]):
        law = law_at(scene, number)
        for index in range(contacts):
            met = item(scene, FOUND, index)
            if not among(object_at(scene, met).kind, law.others):
                continue
            subject, other = (met, handle) if law.flipped else (handle, met)
            scene.book.other = other
            spent = (
                law.removes != NOBODY and object_at(scene, subject if law.removes == SUBJECT else other).gone
            )
            if spent or not applies(scene, law, subject):
                continue
            for place in range(law.effects, law.end):
                effect = piece_at(scene, place)
                party, partner = (other, subject) if effect.other else (subject, other)
                apply(scene, effect, party, partner, stage)
            if law.once:
                break
