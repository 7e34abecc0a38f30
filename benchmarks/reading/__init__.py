"""Hard single turns in five languages, read by a model: python -m benchmarks.reading

The two agents and their turns are model-written. Each turn has the messages that lead up to it, the
commands of a perfect reader, and the state, values and writes that it should end in. What leads up
to it is always read perfectly. So is the turn itself, unless HANDRAIL_MODEL or --relay is given.
"""
