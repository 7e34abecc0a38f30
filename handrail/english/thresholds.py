"""Every number that was tuned on English messages."""

# Values

# How likely a mention must be wanted. Below PASSING it is no best guess either.
WANTED = 0.7
"""To be taken as the answer to its own question."""
OFFERED = 0.5
"""To be taken unasked."""
PASSING = 0.25
BESIDE_THE_POINT = 0.08
"""Below it, a mention is no rival for coming first in an answer, or for its fit."""
AHEAD = 0.3
"""By how much it must beat another mention of its slot."""
PER_FIT = 0.03
"""What each step of a mention's own fit adds."""
UNOPPOSED = 0.35
"""What it adds that a mention is alone, in a message with no "not", "but" or "was"."""
TOLD = 0.6
"""How much of the odds that a lone answer is only told of still counts as wanted."""
CLEAR_OF_EVEN = 0.2
"""For each of several options, which is in or out."""
REFUSED = 0.6
OBVIOUS, OBVIOUS_UNOPPOSED = 0.9, 0.7
"""How likely wanted by its words alone, for a mention to need no run of the encoder."""

JUST_PASSED = 14
"""Days for which a date with no year is not assumed to be next year's."""
POLAR = 0.9
"""For an indirect reply to count as a yes or a no. Never for consent."""
PERSON, WHOLE_NAME = 0.6, 0.8
"""For some words to be a name, and for none of them to be left out."""
A_THING = 0.8
"""For a `text` slot's question to ask for the name of something, and for no account."""

# What each kind of evidence adds to a mention's own fit, when slots compete for it.
ANNOUNCED = 3.0  # "the amount is"
REPLACES = 2.5  # the slot's old value was ruled out in the same message
ROLE = 2.0  # "from", "until"
NEAR = 1.5  # for each of up to two cues nearby
ASKED = 1.3
EMPTY = DUE = IN_ORDER = 0.3
RESTATED = 0.2
FIRST_OF_PAIR = 0.1
INVALID = -1.0
TIE = 0.05
CLOSE = 0.6  # a second value that scores this near the first is as likely meant

# How surely a word means a slot.
OWN = 1.0  # from its name, label or cues
SYNONYM = 0.8
DESCRIBED = 0.5  # from its description or question

# Dialogue

LIKELY, SURE = 0.5, 0.8
"""The chance of a clause's label."""
GIVING_UP = 0.65
"""The chance from which a request is cancelled or undone on the classifier's word alone."""
MAY_ASK, ASKS = 0.25, 0.65
"""The chance that a clause with a value in it is a question. Between them, the manuals decide."""
ANSWERED, ANSWERED_IN_A_FLOW = 0.55, 0.65
"""How well the manuals must answer a statement for it to count as a question."""

# These are compared with a flow's `Match.confidence`.
STILL_FITS = 0.4
NEAR_A_FLOW, NEAR_A_QUESTION = 0.4, 0.6
OUTSIDE_FLOWS = 0.49
OVER_A_REPAIR = 0.6
WITHIN_A_FLOW = 0.68
ONE_OF_SEVERAL = 0.72
IN_DOUBT = 0.75
"""For a general question that the manuals cannot answer, and for a need that is not the flow's."""
LIKE_AN_EXAMPLE = 1.0
CERTAIN = 1.3
PER_VALUE = 0.12

BETWEEN_FLOWS, BETWEEN_LIKE_FLOWS, AMONG_MANY = 0.12, 0.25, 0.05
"""The lead in `Match.score` under which the agent asks which flow. The last is shared out."""
BETWEEN_STORIES = 0.45
STORY = 22
"""In words. From here a message is judged as a whole, and mainly by its need."""
FEW_FLOWS = 30

HAS_NEED = 0.6
"""The chance from which an example gives its flow a need."""
SERVED = 3.0
"""How much likelier a need is for being one of the agent's."""
NEED, NEED_OF_A_STORY = (0.8, 0.3), (1.6, 0.4)
"""What a need adds at most to a flow's score, and to its confidence."""
OWN_OPTION = (0.35, 0.1)
"""The same, for naming an option that no other flow offers."""
FOREIGN = 0.1
"""The chance of a flow's needs under which it is asked about, and not started."""

OPTION_TAKEN, OPTION_ASKED = (0.55, 0.2), (0.42, 0.12)
"""How near a word must be to one option, and how much nearer than to any other."""
LIKE_A_PHRASE = 0.55
SAME_WORD = 85
EXIT_STATED, EXIT_ASKED, EXIT_OVER_AN_ANSWER, EXIT_OPPOSITE = 0.42, 0.5, 0.6, 0.2

SHORT_NO, SHORT_CHANGE, LONG_ACCOUNT = 5, 2, 25
"""In words: a bare no, a wish to change and no free text, and free text and nothing else."""
SHORT_ACCOUNT = 3
"""In clauses. Up to this, free text that opens with "never mind" is none."""
