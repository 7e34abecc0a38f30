"""An independent judge of guarded writes, and generated conversations for it to judge.

Nothing here imports the engine's insides, so a mistake of the engine's cannot be shared, and the
benchmark runs on any release. A new feature of the language is a step in `steps.py`, a move in
`people.py`, and, if a rule can require it, a kind of evidence in `guards.py` and `judge.py`.
"""
