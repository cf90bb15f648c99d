"""The most that an input may hold. docs/files.md has the same figures as a table, and a test compares them.

The engines lay out their records from some of these, so a change here compiles the kernels again.
"""

NUMBER = 1_000_000_000  # In a VGDL parameter or from GDL's arithmetic. It must fit in 32 bits.

VGDL_BYTES = 1_000_000
VGDL_DEPTH = 32
VGDL_WORDS = 1000
VGDL_KINDS = 512
VGDL_RULES = 4096
VGDL_ENDINGS = 64
VGDL_RESOURCES = 64
VGDL_MENTIONS = 65_536
VGDL_SCALE = 1000
VGDL_REPEAT = 100
LEVEL_CELLS = 32_000  # A row or a distance must fit in 16 bits.
LEVEL_SPRITES = 80_000
LIVE_SPRITES = 10_000  # GVGAI stops creating sprites at this number too.
LIVE_SLOTS = 40_000
EPISODE_GROWTH = 2000

KIF_BYTES = 8_000_000
KIF_DEPTH = 50
KIF_BODY = 1000
KIF_ALTERNATIVES = 4096
KIF_LITERALS = 2_000_000
GROUND_RULES = 1_500_000
GROUND_SECONDS = 30
GROUND_BOUND = 46_000  # Clingo's integers have 32 bits, and must hold a product.
TERM_SYMBOLS = 300
RULE_INSTANCES = 2_000_000
DERIVATIONS = 3_000_000
MATCH_MOVES = 10_000

RULEBOOK_BYTES = 1_000_000
RULEBOOK_KINDS = 62  # A set of kinds is one 64-bit mask.
RULEBOOK_RESOURCES = 15
RULEBOOK_BUTTONS = 32
RULEBOOK_LENGTH = 1000

STORED_BYTES = 16_000_000
STRATEGY_STEPS = 200

LOG_BYTES = 2_000_000_000
LOG_COLUMNS = 500
LOG_ROWS = 100_000_000
LOG_TICKS = 2_000_000
TICK_OBJECTS = 100_000
SCREEN_PIXELS = 32_000_000
SCREEN_CELLS = 4_000_000
