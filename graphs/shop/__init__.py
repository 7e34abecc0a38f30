from pathlib import Path

from handrail import Agent

graph = Agent.load(Path(__file__).parent).hosted_graph
