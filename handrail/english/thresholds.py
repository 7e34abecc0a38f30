"""Every number that was tuned on English messages."""

# Values

# How likely a mention must be wanted. Below PASSING it is no best guess either.
WANTED = 0.7
"""To be taken as the answer to its own question."""
OFFERED = 0.5
"""To be taken unasked."""
PASSING = 0.25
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

JUST_PASSED = 14
"""Days for which a date with no year is not assumed to be next year's."""
POLAR = 0.9
"""For an indirect reply to count as a yes or a no. Never for consent."""
PERSON, WHOLE_NAME = 0.6, 0.8
"""For some words to be a name, and for none of them to be left out."""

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
