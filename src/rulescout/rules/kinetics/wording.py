"""How speeds, sides and looks are worded. Lengths are in pixels, and speeds in pixels a tick."""

AXES = ("x", "y")
SIDES = {"up": "above", "left": "left of", "down": "below", "right": "right of"}

SENSES = {
    "faster": "its {axis} speed is at least {number}",
    "slower": "its {axis} speed is less than {number}",
    "beyond": "its {axis} is at least {whole}",
    "before": "its {axis} is less than {whole}",
    "beside": "{kinds} is just {side} it",
    "clear": "no {kinds} is just {side} it",
    "walled": "something solid is just {side} it",
    "open": "nothing solid is just {side} it",
    "near": "{kinds} is within {count} pixels {side} it",
    "far": "{kind} is at least {number} pixels {side} it",
    "close": "{kind} is less than {number} pixels {side} it",
    "moved": "{kind} has moved at least {number} pixels {direction}",
    "side": "the other is {side} it",
    "flank": "the other is not {side} it",
    "look": "it has look {whole}",
    "kept": "it has kept its look for {whole} ticks",
}
COLLISIONS = {"stops": "stops", "bounces": "bounces"}
IMPULSES = {
    "sets": "gets {axis} speed {number}",
    "nears": "accelerates by {length} toward {axis} speed {number}",
    "flips": "reverses its {axis} speed",
    "follows": "follows {kind} in {axis} with a lag of {whole}",
    "trails": "keeps {kind} {number} pixels {side} it",
    "shows": "shows look {whole}",
}
KINETIC = SENSES | COLLISIONS | IMPULSES

GLIDING = "moves at its own speed"
STEERED = ", steered by the player"
MARGINS = ", with margins of {number} at the sides, {number} above and {number} below"
