"""Draws the README's picture: the bank's compiled graph, beside its state in a real conversation.

python scripts/draw_graph.py | dot | gvpack -array_i2 -m24 | neato -n2 -Tpng -o docs/graph.png
"""

import html
import os
import tempfile
import textwrap

from handrail import Agent

FLOWS = ("verify", "transfer")
SAID = ("send Bob 20 dollars", "12345678", "4321", "how long does a transfer take?")
STYLE = """
graph [fontname="DejaVu Sans", fontsize=12, dpi=110, pad=0.25, nodesep=0.35, ranksep=0.3];
node [fontname="DejaVu Sans", fontsize=11, shape=box, style="rounded,filled", height=0.36,
      fillcolor="#eef2ff", color="#6366f1"];
edge [fontname="DejaVu Sans", fontsize=10, color="#475569", fontcolor="#334155", arrowsize=0.7];
"""


def panel(values):
    excerpt = values["excerpts"][0]
    fields = {
        "state": [values["state"]],
        "slots": [f"{name}: {value}" for name, value in values["slots"].items()],
        "facts": values["facts"],
        "excerpts": [excerpt["source"], *textwrap.wrap(excerpt["text"], 38, max_lines=4)],
    }
    rows = "".join(
        f'<tr><td align="left" valign="top"><b>{name}</b></td><td align="left" balign="left">'
        f"{'<br/>'.join(map(html.escape, lines))}</td></tr>"
        for name, lines in fields.items()
    )
    table = f'<table border="0" cellpadding="6">{rows}</table>'
    return f'values [label=<{table}>, fillcolor="#fffbeb", color="#d97706"];'


def lines(graph, values):
    yield f"digraph {{{STYLE}"
    yield 'understand [fillcolor="#f1f5f9", color="#64748b"];'
    yield '__start__ [fillcolor="#f1f5f9", color="#64748b"];'
    shown = {name for name in graph.nodes if name.partition(".")[0] in FLOWS}
    # `understand` can go to any state, and any state can pause. A flow's first edge stands for all.
    entries = {next(n for n in graph.nodes if n.startswith(f"{flow}.")) for flow in FLOWS}
    for edge in graph.edges:
        ends = f'"{edge.source}" -> "{edge.target}"'
        if {edge.source, edge.target} <= shown:
            yield f'{ends} [label=" {edge.data} "];'
        elif edge.source == "__start__" or (edge.source == "understand" and edge.target in entries):
            yield f"{ends} [style={'dashed' if edge.conditional else 'solid'}];"
    yield f'"{values["state"]}" [fillcolor="#fde68a", color="#d97706", penwidth=2];'
    yield f"}} digraph {{{STYLE}{panel(values)}}}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HANDRAIL_HOME"] = home
        with Agent.load("bank", model="", store="memory") as agent:
            for text in SAID:
                agent.send("c1", text)
            state = agent.graph.get_state({"configurable": {"thread_id": "c1"}})
            print("\n".join(lines(agent.graph.get_graph(), state.values)))
