import pytest

from handrail import Agent, DefinitionError, InputError
from handrail.checker.check import Checker
from handrail.definition import loader
from handrail.project import drawing, files, mermaid, skeleton
from tests.support import SAMPLES, handrail, write_agent

KOREAN = """\
Some notes.
```mermaid
---
title: 예약
---
stateDiagram-v2
    direction LR
    %% a comment
    state "요청 대기" as 대기
    [*] --> 대기
    대기 --> 확인중 : 예약 요청 접수
    확인중-->확정:::good: 좌석 확보 (1.5초)
    확인중 --> 대기: cancel
    note right of 확정
        확정 --> 없음
    end note
    확정 : {name} 님, <b>완료</b>
    확정 --> [*]
    classDef good fill:#0f0
```
After --> Text
"""


def from_diagram(folder, text):
    (folder / "d.mmd").write_text(text, encoding="utf-8")
    agent = skeleton.skeleton(mermaid.read(folder / "d.mmd"), "made")
    files.create(folder / "made", files.project("made", agent))
    return loader.load(folder / "made")


def edges(blueprint):
    return {
        (node.id.split(".")[1], event, target.split(".")[1])
        for node in blueprint.nodes.values()
        for event, target in node.targets.items()
    }


def test_a_diagram_in_any_script_becomes_an_agent_that_can_be_walked(tmp_path):
    blueprint = from_diagram(tmp_path, KOREAN)
    assert edges(blueprint) == {
        ("대기", "예약_요청_접수", "확인중"),
        ("확인중", "좌석_확보_(1_5초)", "확정"),
        ("확인중", "cancel", "대기"),
    }
    assert Checker(blueprint).check().exit_code == 0
    with Agent.load(tmp_path / "made") as agent:
        assert agent.send("c", "start").text == "요청 대기"
        agent.signal("c", "예약_요청_접수")
        assert agent.signal("c", "좌석_확보_(1_5초)").text == "{name} 님, <b>완료</b>"


def test_an_accent_names_one_state_however_it_is_encoded(tmp_path):
    blueprint = from_diagram(tmp_path, "stateDiagram-v2\nA --> Caf\u00e9\nCafe\u0301 --> B")
    assert edges(blueprint) == {("A", "next", "Café"), ("Café", "next", "B")}


def test_nested_states_choices_and_awkward_labels_are_laid_flat(tmp_path):
    blueprint = from_diagram(
        tmp_path,
        """stateDiagram-v2
        [*] --> Pay
        state Pay {
            [*] --> Card
            state Pick <<choice>>
            Card --> Pick
            Pick --> Card: again
            Pick --> [*]: again
        }
        Pay --> Late: timeout
        Pay --> [*]: limit
        """,
    )
    assert edges(blueprint) == {
        ("Card", "next", "Pick"),
        ("Pick", "again", "Card"),
        ("Pick", "again_2", "Pay"),
        ("Pay", "timeout", "Late"),
        ("Pay", "limit_2", "END"),
    }
    assert blueprint.start("made") == "made.Card"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("flowchart TD\nA --> B", "no `stateDiagram-v2`"),
        ("stateDiagram-v2\nA -> B", r"d\.mmd:2: This is no state"),
        ("stateDiagram-v2\nstate F <<fork>>", "no parallel parts"),
        ("stateDiagram-v2\nstate A {\nB --> C", "never closed"),
        ("stateDiagram-v2", "no states"),
        ("stateDiagram-v2\n\x1b[1mA --> B", "control character"),
    ],
)
def test_what_cannot_be_an_agent_is_refused(tmp_path, text, cause):
    with pytest.raises(DefinitionError, match=cause):
        from_diagram(tmp_path, text)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_drawing_has_every_transition(tmp_path, name):
    blueprint = loader.load(name)
    (tmp_path / "d.mmd").write_text(drawing.draw(blueprint, list(blueprint.definition.flows)))
    drawn = set(mermaid.read(tmp_path / "d.mmd").edges)
    for node in blueprint.nodes.values():
        for event, target in node.targets.items():
            label = "" if event == "next" else event
            assert (node.id.replace(".", "_"), target.replace(".", "_"), label) in drawn


def test_names_cannot_inject_into_a_drawing(tmp_path):
    states = """{'A"<b>': {wait: forever, on: {"x\\nclick A; %% -->": B}}, B: {end: done}}"""
    folder = write_agent(tmp_path, f"name: n\nflows: {{f: {{states: {states}}}}}")
    body = handrail("draw", folder).stdout
    assert not {"<", "%"} & set(body)
    assert len(body.splitlines()) == 6


def test_init_never_overwrites(tmp_path):
    (tmp_path / "tools.py").write_text("mine")
    with pytest.raises(InputError, match=r"already has tools\.py"):
        files.create(tmp_path, files.project("x"))
    assert [path.name for path in tmp_path.iterdir()] == ["tools.py"]


def test_the_command_names_the_folder_after_the_diagram(tmp_path):
    (tmp_path / "booking.md").write_text(KOREAN, encoding="utf-8")
    assert handrail("init", "--from", "booking.md", cwd=tmp_path).returncode == 0
    assert "booking_대기 --> booking_확인중" in handrail("draw", tmp_path / "booking").stdout
