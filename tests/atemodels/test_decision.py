import random

import numpy as np
import pytest

from atedata.documents import Annotation, Corpus
from atedata.method import accepted_terms
from atemodels.decision import Decision, Decoding
from atemodels.evidence import Evidence, ScoredSpans
from atemodels.features import term_features
from support import document


def evidence_of(documents, probability):
    """`probability` maps a word to the network's output, or to None for one under the floor."""
    scored = [
        ((index, start, end, 1), value)
        for index, doc in enumerate(documents)
        for sentence in doc.sentences
        for start, end in sentence
        if (value := probability(doc.text[start:end])) is not None
    ]
    values = np.array([value for _, value in scored]).reshape(-1, 1)
    return Evidence(documents, ScoredSpans.joined([place for place, _ in scored], [values], 1))


def test_evidence_is_gathered_over_a_domain_and_counts_unscored_occurrences():
    documents = [document("Hub hub , HUB", "a"), document("hub", "b"), document("hub", "c", lang="nl")]
    evidence = evidence_of(documents, {"Hub": 0.8, "hub": 0.2, ",": 0.9}.get)
    assert evidence.groups == {("en", "testing"): {"hub": 0}, ("nl", "testing"): {"hub": 1}}
    assert evidence.frequency.tolist() == [4, 1]
    assert evidence.highest[:, 0].tolist() == [0.8, 0.2]
    assert evidence.mean[:, 0].tolist() == pytest.approx([0.3, 0.2])
    phrases = [prediction.phrases[0] for prediction in Decision([0], threshold=0.5).predictions(evidence)]
    assert [(phrase.text, phrase.accepted) for phrase in phrases] == [("Hub", True), ("hub", True), ("hub", False)]


def test_a_regression_uses_frequency_where_probability_says_nothing(tmp_path):
    rng = random.Random(0)
    words = sorted({"".join(rng.choices("abcdefghij", k=8)) for _ in range(900)})
    terms = set(rng.sample(words, 300))
    doc = document("\n".join(" ".join([word] * (4 if word in terms else 1)) for word in words))
    corpus = Corpus("c/en/d", "1", "en", (doc,), {"ann": Annotation(dict.fromkeys(terms, "Term"), {})}, "ann")
    evidence = evidence_of([doc], lambda _: 0.5)
    assert Decision.tuned(Decoding(score="max", threshold=None), [0], evidence, [corpus])[1] == 0.5
    decision, f1 = Decision.tuned(Decoding(score="evidence", threshold=None), [0], evidence, [corpus])
    decision.write(tmp_path / "decision.json")
    assert f1 == 1
    assert accepted_terms(Decision.read(tmp_path / "decision.json").predictions(evidence)) == terms
    assert decision.predictions(evidence_of([doc], lambda _: None))[0].phrases == ()


def test_frequency_features_do_not_grow_with_the_collection():
    text, probability = "rotor rotor rotor hub hub yaw yaw\n", {"rotor": 0.9, "hub": 0.4, "yaw": 0.1}.get
    small, large = (term_features(evidence_of([document(text * n)], probability), [0]) for n in (1, 50))
    assert small == pytest.approx(large)
