"""Every number that was tuned on English messages."""

# Values

WANTED = 0.5

# Dialogue

LIKELY, SURE = 0.5, 0.8
"""The chance of a clause's label."""
MAY_ASK, ASKS = 0.25, 0.65
"""The chance that a clause with a value in it is a question. Between them, the manuals decide."""
ANSWERED, ANSWERED_IN_A_FLOW = 0.55, 0.65
"""How well the manuals must answer a statement for it to count as a question."""

# These are compared with a flow's `Match.confidence`.
STILL_FITS = 0.4
NEAR_A_FLOW = 0.4
OUTSIDE_FLOWS = 0.49
OVER_A_REPAIR = 0.6
WITHIN_A_FLOW = 0.68
ONE_OF_SEVERAL = 0.72
UNANSWERED = 0.75
"""For a general question that the manuals cannot answer."""
LIKE_AN_EXAMPLE = 1.0
CERTAIN = 1.3
PER_VALUE = 0.12

BETWEEN_FLOWS, BETWEEN_LIKE_FLOWS, AMONG_MANY = 0.12, 0.25, 0.05
"""The lead in `Match.score` under which the agent asks which flow. The last is shared out."""
STORY_YIELDS = 0.2
"""How much worse than the whole message a plain request in it may fit, and still decide."""
FEW_FLOWS = 30

HAS_NEED = 0.6
"""The chance from which an example gives its flow a need."""
SERVED = 3.0
"""How much likelier a need is for being one of the agent's."""
NEED_RANKS, NEED_ASSURES = 0.8, 0.3
"""What a need adds at most to a flow's score, and to its confidence."""

OPTION_TAKEN, OPTION_ASKED = (0.55, 0.2), (0.42, 0.12)
"""How near a word must be to one option, and how much nearer than to any other."""
LIKE_A_PHRASE = 0.55
SAME_WORD = 85
EXIT_STATED, EXIT_ASKED, EXIT_OVER_AN_ANSWER, EXIT_OPPOSITE = 0.42, 0.5, 0.6, 0.2

SHORT_NO, SHORT_CHANGE, LONG_ACCOUNT = 5, 2, 25
"""In words: a bare no, a wish to change and no free text, and free text and nothing else."""
SHORT_ACCOUNT = 3
"""In clauses. Up to this, free text that opens with "never mind" is none."""
