"""The requests that promptate really makes."""

from pathlib import Path

from atebench.configuration import build, compose_config
from atedata.method import Task
from harness import some_sentences
from promptate.asking import Passage
from promptate.llm.base import Llm
from promptate.llm.messages import Request


def llm_and_requests(count: int, *overrides: str) -> tuple[Llm, list[Request]]:
    config = compose_config(["method=promptate", "data=acter", "trainer.accelerator=cpu", *overrides])
    method = build(config.method)
    method.fit(Task(build(config.data).train, [], [], "en", "ann", Path()))
    passages = {method.units(each)[0]: Passage(each, each.sentences[0]) for each in some_sentences("equi", count)}
    return method.llm, list(map(method.request, passages.values(), method.choose(list(passages))))
