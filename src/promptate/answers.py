"""Finding the answer in a reply that also has reasoning, invented turns or remarks."""

import re
from difflib import SequenceMatcher

THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
# Some servers, and the published recordings, turn line breaks into runs of spaces.
_LINE_START = r"(?:\A|\n| {4})"
_TURN = re.compile(rf"\[/?INST\b|{_LINE_START}\**Sentence\**:")
_RESTATED = re.compile(r"\A\**\s*(?:```(.*?)```|(.*?)(?:\n| {4}|Domain:|Output:|\Z))", re.DOTALL)
_OUTPUT = re.compile(r"\bOutput\**\s*:\**")
_REMARK = re.compile(r"(?:\n| {4})\(?\**(?:Note\b|Please\b|Explanation\b|Domain:)")
_DIALOGUE_WORD = re.compile(r"\b(?:Output|Sentence) ?:")
_SAME_SENTENCE = 0.9


def _compact(text: str) -> str:
    return "".join(text.lower().split())


def isolate_answer(reply: str, sentence: str) -> tuple[str, bool]:
    """The part of `reply` that answers for `sentence`, and whether the model wrote more than that."""
    reply = THINKING.sub("", reply)
    if _DIALOGUE_WORD.search(sentence):
        # A copy of this sentence would be taken for a new turn.
        label = _OUTPUT.match(reply.strip())
        return reply.strip()[label.end() if label else 0 :].strip(), False
    turns = list(_TURN.finditer(reply))
    answer = reply[: turns[0].start()] if turns else reply
    restatements = [] if _OUTPUT.search(answer) else [turn for turn in turns if not turn.group().startswith("[")]
    for turn, following in zip(restatements, [*restatements[1:], None], strict=False):
        block = reply[turn.end() : following.start() if following else None]
        restated = _RESTATED.match(block)
        assert restated is not None
        matcher = SequenceMatcher(None, _compact(restated[1] or restated[2] or ""), _compact(sentence), autojunk=False)
        output = _OUTPUT.search(block)
        if output and matcher.quick_ratio() >= _SAME_SENTENCE and matcher.ratio() >= _SAME_SENTENCE:
            answer = _TURN.split(block[output.start() :])[0]
            break
    outputs = _OUTPUT.split(answer)
    body, *remarks = _REMARK.split(outputs[1 if len(outputs) > 1 else 0].strip())
    return body.strip(), bool(turns or remarks or len(outputs) > 2)
