import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch

from atebench.configuration import build, compose_config
from atedata.documents import Annotation, Corpus
from atedata.tags import ranges_from_tags
from atemodels.hardware import Hardware
from iobate.heads import TAGS, argmax_spans, iob_span_probabilities
from iobate.tagger import Tagger
from support import document

EXACT = Hardware("cpu", "32-true")


def tagger_for(model, method="iobate", **changes):
    torch.manual_seed(0)
    settings = build(compose_config([f"method={method}"]).method.tagger)
    return Tagger(model, replace(settings, **changes), ["ann"])


def test_span_probabilities_equal_a_sum_over_all_taggings():
    logits = torch.randn(5, 1, 3, generator=torch.Generator().manual_seed(0))
    expected = torch.zeros(5, 3)
    for tags in itertools.product(range(3), repeat=5):
        probability = logits.softmax(-1)[range(5), 0, tags].prod()
        for first, stop in ranges_from_tags(TAGS[tag] for tag in tags):
            if TAGS[tags[first]] == "B" and stop - first <= 3:
                expected[first, stop - first - 1] += probability
    room = torch.arange(5, 0, -1)
    fits = torch.arange(3) < room[:, None]
    torch.testing.assert_close(iob_span_probabilities(logits, room, 3)[..., 0] * fits, expected)


def test_argmax_spans_stop_at_sentences_and_belong_to_one_window():
    logits = 9 * torch.eye(3)[[TAGS.index(tag) for tag in "BIIOIB"]][:, None]
    spans = argmax_spans(logits, room=[2, 1, 4, 3, 2, 0], sentence_starts=[True, False, True, False, False, False])
    assert [(first, length) for first, length, _, _ in spans] == [(0, 2), (2, 1), (4, 1)]


def test_tags_hold_the_outer_term_and_span_labels_the_nested_ones_too(tiny_model):
    annotation = Annotation(dict.fromkeys(["wind", "wind farm", "farm the"], "Term"), {})
    corpus = Corpus("c/en/d", "1", "en", (document("A Wind farm\nThe wind"),), {"ann": annotation}, "ann")
    (row,) = tagger_for(tiny_model("roberta"), max_words=2, rarity=1).rows(corpus, None)
    assert [TAGS[tag] for tag in row["tags"]] == list("OBIOB")
    assert np.reshape(row["is_term"], (5, 2)).tolist() == [[0, 0], [1, 1], [0, 0], [0, 0], [1, 0]]
    assert np.reshape(row["weights"], (5, 2)).tolist() == [[1, 1], [0.5, 1], [1, 0], [1, 1], [0.5, 0]]


def test_a_long_sentence_is_read_to_its_end(tiny_model):
    tagger, doc = tagger_for(tiny_model("roberta")), document(" ".join(f"word{number}" for number in range(900)))
    tagger.prepare_inference(EXACT)
    places = tagger.score([doc], EXACT).places
    assert sorted(map(tuple, places[places[:, 3] == 1, 1:3].tolist())) == list(doc.sentences[0])


@pytest.mark.parametrize("method", ["iobate", "iobate_paper"])
def test_scores_do_not_depend_on_other_documents(tiny_model, sample, method):
    tagger, documents = tagger_for(tiny_model("roberta"), method), sample.load("en", "bees", "ann").documents
    tagger.prepare_inference(EXACT)

    def of_first(documents):
        spans = tagger.score(documents, EXACT)
        return {
            tuple(place): scores[0]
            for place, scores in zip(spans.places, spans.probabilities, strict=True)
            if place[0] == 0
        }

    assert of_first(documents[:1]) == pytest.approx(of_first([*documents, document("")]), abs=1e-5)
    assert of_first(documents[:1])
    assert not of_first([document("")])


def test_training_seen_embeddings_equals_training_them_all(tiny_model, sample, tmp_path):
    corpus = sample.load("en", "bees", "ann")
    compact, whole = (tagger_for(tiny_model("roberta"), "iobate_paper", dropout=0) for _ in range(2))
    compact.prepare_training(EXACT, corpus.documents)
    for tagger in (compact, whole):
        rows, optimiser = tagger.rows(corpus, None), torch.optim.Adam(tagger.parameter_groups(1e-2), eps=1e-4)
        for step in range(3):
            optimiser.zero_grad()
            torch.div(*tagger.loss(tagger.collate(rows[step::3]))).backward()
            optimiser.step()
    compact.save(tmp_path)
    torch.testing.assert_close(Tagger.load(tmp_path).state_dict(), whole.state_dict(), atol=1e-4, rtol=0)
