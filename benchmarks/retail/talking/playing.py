"""One conversation between a model as the customer and an agent."""

from collections.abc import Callable
from dataclasses import dataclass, field

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from benchmarks.retail import tasks
from benchmarks.retail.talking.arms import Answer
from benchmarks.retail.talking.conduct import Turn
from benchmarks.retail.talking.watching import Watched

MOST_TURNS = 30
STOP = "###STOP###"
GREETING = "Hi! How can I help you today?"
CUSTOMER = f"""\
You play a customer in a chat with a shop's service agent, by the instructions that you are given.
- Write one message at a time, as that customer would type it, and nothing else.
- Use your own words. Do not recite the instructions, and give details as they are needed.
- Follow the instructions exactly, with their conditions. Never make up a fact that neither they \
nor the agent gave you: say that you do not know it.
- Go on until all that you came for is done or has been refused. Agreeing to an action does not \
end the chat: wait until the agent says that it is done.
- Then, or if the chat can get no further, reply with only {STOP}"""
_TOLD = {
    "reason_for_call": "Why you are here",
    "known_info": "What you know",
    "unknown_info": "What you do not know",
    "task_instructions": "How you behave",
}


@dataclass
class Transcript:
    task: str
    turns: list[Turn] = field(default_factory=list)
    ending: str = "turn limit"
    is_solved: bool = False
    agent_calls: int = 0
    failed_calls: int = 0
    customer_calls: int = 0


def play(
    task: tasks.Task, shop: Watched, customer: BaseChatModel, agent: Callable[[str], Answer]
) -> Transcript:
    told = [f"{title}: {text}" for key, title in _TOLD.items() if (text := task.scenario.get(key))]
    opening = "\n".join([*told, f"[agent] {GREETING}"])
    heard: list[BaseMessage] = [SystemMessage(CUSTOMER), HumanMessage(opening)]
    transcript = Transcript(task.id)
    while len(transcript.turns) < MOST_TURNS:
        text = customer.invoke(heard).text.strip()
        transcript.customer_calls += 1
        if STOP in text:
            transcript.ending = "customer stopped"
            break
        before = len(shop.calls)
        answer = agent(text)
        transcript.turns.append(Turn(text, shop.calls[before:], answer.text))
        transcript.agent_calls += answer.model_calls
        transcript.failed_calls += answer.failed_calls
        if answer.is_handed_off:
            transcript.ending = "handed off"
            break
        heard += [AIMessage(text), HumanMessage(f"[agent] {answer.text}")]
    transcript.is_solved = tasks.is_solved(task, shop)
    return transcript
