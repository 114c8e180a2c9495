from math import log2

import networkx as nx
import numpy as np
import pytest
import torch

from atebench.configuration import build, compose_config
from atedata.segmenting import raw_document
from atemodels.candidates import find_candidates
from rankate.graphs import _pagerank
from support import mistake, run

RANKERS = ["textrank", "singlerank", "topicrank", "multipartiterank", "embedrank", "yake", "cvalue", "promptrank"]
TEXTS = [
    "Large wind turbines have three rotor blades. The rotor blades drive a gearbox, and such wind turbines are tall.",
    "... and of the !",
    "",
    "Dressage",
    "The rider asks the horse for a collected canter before the flying change.",
]
DOCUMENTS = [raw_document(str(number), text, "en", "") for number, text in enumerate(TEXTS)]


def ranker(name, *overrides):
    small = ["method.model=google-t5/t5-small"] * (name == "promptrank")
    method = build(compose_config([f"method={name}", *small, *overrides]).method)
    method.for_keyphrases = True
    return method


def test_candidates():
    nouns = ["Large wind turbines", "rotor blades", "gearbox", "wind turbines"]
    assert [each.text for each in find_candidates(DOCUMENTS[0], "en_core_web_sm")] == nouns
    french = raw_document("d", "Les pales tournantes de l'éolienne.", "fr", "")
    assert [each.text for each in find_candidates(french, "en_core_web_sm")] == ["pales tournantes", "éolienne"]


@pytest.mark.parametrize("name", RANKERS)
def test_documents_are_ranked_alone_and_may_have_no_candidate(name):
    method = ranker(name)
    together = method.extract(DOCUMENTS)
    assert together == [method.extract([document])[0] for document in DOCUMENTS]
    assert together[1].phrases == together[2].phrases == ()
    assert any("wind turbines" in phrase.text or "rotor blades" in phrase.text for phrase in together[0].phrases[:3])
    assert all(DOCUMENTS[0].text[slice(*phrase.spans[0])] == phrase.text for phrase in together[0].phrases)


def test_dense_pagerank_is_that_of_networkx():
    edges = np.random.default_rng(0).random((6, 6))
    theirs = nx.pagerank(nx.DiGraph(edges), tol=1e-10)
    assert _pagerank(edges) / 6 == pytest.approx(list(theirs.values()), abs=1e-4)


def test_c_value_discounts_what_longer_candidates_explain():
    document = raw_document("d", "basal cell carcinoma, basal cell carcinoma, basal cell, basal cell", "en", "")
    weights = {phrase.text: phrase.score for phrase in ranker("cvalue", "method.contrast=0").weigh(document)}
    assert weights["basal cell carcinoma"] == 2 * log2(4)
    assert weights["basal cell"] == (4 - 2) * log2(3)
    assert weights["cell carcinoma"] == 0


def test_promptrank_equals_scoring_each_pair_alone():
    method, document = ranker("promptrank", "method.precision=32-true"), DOCUMENTS[0]
    candidates = find_candidates(document, "en_core_web_sm")
    weights = method.weights(document, candidates)
    tokenizer, length = method.network.tokenizer, len(document.text.split())
    source = tokenizer(f'Book:"{document.text}"', return_tensors="pt").input_ids
    lead = len(tokenizer("This book mainly talks about").input_ids) - 1
    for candidate, weight in zip(candidates, weights, strict=True):
        target = [0, *tokenizer(f"This book mainly talks about {candidate.text.lower()} .").input_ids[1:]]
        logits = method.network.pretrained(input_ids=source, decoder_input_ids=torch.tensor([target])).logits[0]
        own = [logits[place - 1].log_softmax(-1)[target[place]] for place in range(lead - 1, len(target) - 2)]
        lateness = candidate.positions[0] / length + 1.2e8 / length**3
        assert weight == pytest.approx(lateness * float(sum(own)) / len(own) ** 0.6, rel=1e-3)


def test_promptrank_scores_the_end_of_a_long_document():
    document = raw_document("d", "The gearbox turns. " * 30 + "The anemometer spins.", "en", "")
    (prediction,) = ranker("promptrank", "method.part_words=20", "method.source_tokens=32").extract([document])
    assert {phrase.text for phrase in prediction.phrases} >= {"gearbox", "anemometer"}


def test_baselines_on_real_corpora(shared, tmp_path):
    settings = ["data=inspec", "data.test=none", "data.limit=60", "data.protocol=kang-shin"]
    metrics = run(tmp_path, "method=singlerank", *settings).metrics()
    assert metrics["score"] == metrics["f1@10"] > 0.28
    assert run(tmp_path, "method=cvalue", "data=acter", "data.lang=nl", "data.test=none").metrics()["f1"] > 0.5


def test_a_missing_tagger_is_named_with_its_command(capsys, tmp_path):
    line = mistake(
        capsys, "run", f"runs_dir={tmp_path}", "wandb.mode=disabled", "method=textrank", "method.tagger=en_none"
    )
    assert "python -m spacy download en_none" in line
