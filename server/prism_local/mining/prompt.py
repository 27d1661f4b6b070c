"""What the LLM is asked, the grammar of its answer, and how the answer is read.

Small models need worked examples, and a grammar that opens each line for them: asked for JSON, they answer "liberals"
and "conservatives". The examples cost time once, as llama.cpp keeps the start that all prompts share.
"""

import re
from typing import NamedTuple

MAX_CLAIM_CHARS = 200
GRAMMAR = rf"""
root ::= "Issue: " [A-Z] [^\n"]{{3,70}} "\nLiberals argue that " claim "\nConservatives argue that " claim
claim ::= [a-zA-Z] [^\n"]{{15,{MAX_CLAIM_CHARS}}} "."
"""

_TASK = (
    "You read news headlines from liberal and conservative outlets in the United States. Name the political issue that "
    "most of them share, in a few neutral words. Then state what liberals and conservatives believe about it, in one "
    "short sentence each. Each sentence names the subject, takes a clear side and gives that side's own reason in that "
    "side's own words. The two must disagree."
)
# Real headlines mostly report, and some stray. One example is a policy, one a person and one a foreign affair.
# No view is the other with "not" added: the LLM often swaps such pairs.
_EXAMPLES = (
    (
        ["Senate to vote on pay floor", "Fast-food workers strike in 40 cities", "Five things to watch this week"],
        ["Wage mandate forces diner to cut staff", "Budget office scores wage bill"],
        "The minimum wage",
        "the minimum wage should rise so that workers can afford to live.",
        "raising the minimum wage destroys jobs and hurts small businesses.",
    ),
    (
        ["Reagan signs budget, heads to ranch", "Reagan aide resigns", "Poll: voters split on Reagan"],
        ["Reagan to address the nation on Tuesday", "Democrats attack Reagan's record"],
        "Ronald Reagan's presidency",
        "Ronald Reagan favors the rich and his cuts harm the poor.",
        "Ronald Reagan is a strong leader who restores freedom and prosperity.",
    ),
    (
        ["Embassy reopens in Havana", "Cuban families wait for visas"],
        ["Havana jails dissidents before visit", "Lawmakers spar over Cuba", "Storm nears Florida"],
        "Relations with Cuba",
        "diplomacy with Cuba works and the cruel embargo should end.",
        "Cuba is a dangerous dictatorship that deserves tough sanctions.",
    ),
)
_ANSWER = re.compile(r"Issue: (.+)\nLiberals argue that (.+)\nConservatives argue that (.+\.)")


class Draft(NamedTuple):
    name: str
    left: str
    right: str


def conversation(left: list[str], right: list[str]) -> list[dict[str, str]]:
    """The chat that asks for the topic of each side's headlines."""
    messages = [{"role": "system", "content": _TASK}]
    for left_headlines, right_headlines, name, left_view, right_view in _EXAMPLES:
        answer = f"Issue: {name}\nLiberals argue that {left_view}\nConservatives argue that {right_view}"
        messages += [_question(left_headlines, right_headlines), {"role": "assistant", "content": answer}]
    return [*messages, _question(left, right)]


def read_answer(answer: str) -> Draft | None:
    """None if the answer ran out before its end, or the grammar cut a claim short."""
    match = _ANSWER.match(answer)
    if not match or any(len(part) > MAX_CLAIM_CHARS for part in match.groups()):
        return None
    # "... argue that A and that B" leaves a second "that" behind.
    parts = (re.sub(r"\b(and|but) that (?!(?:is|was|would|will)\b)", r"\1 ", part).strip() for part in match.groups())
    return Draft(*(part[0].upper() + part[1:] for part in parts))


def _question(left: list[str], right: list[str]) -> dict[str, str]:
    lines = ["Liberal outlets:", *(f"- {h}" for h in left), "Conservative outlets:", *(f"- {h}" for h in right)]
    # A headline must not be read as one of the chat's control tokens.
    return {"role": "user", "content": "\n".join(lines).replace("<|", "< |")}
