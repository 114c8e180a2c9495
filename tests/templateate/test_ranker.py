import random
from dataclasses import replace

import pytest
import torch

from atebench.configuration import build, compose_config
from atedata.errors import UserError
from atemodels.hardware import Hardware
from support import document
from templateate import packed
from templateate.ranker import TemplateRanker

EXACT = Hardware("cpu", "32-true")
TEXT = "The yaw drive turns the nacelle , the yaw drive .\nRotor blades flex"


def ranker_for(model, **changes):
    settings = build(compose_config(["method=templateate_paper"]).method.ranker)
    return TemplateRanker(model, replace(settings, dropout=0, **changes))


def plain_log_likelihood(ranker, sentence, template):
    """As the transformers documentation would do it: one pair, through the tokenizer and the model's own loss."""
    inputs = ranker.tokenizer(" " + sentence, text_target=" " + template, return_tensors="pt")
    return -ranker.pretrained(**inputs).loss * inputs["labels"].shape[1]


def assert_equals_plain_scoring(ranker, doc, tolerance):
    ranker.prepare_inference(EXACT)
    spans = ranker.score([doc], EXACT)
    assert len(spans.places) == sum(max(0, len(words) - n) for words in doc.sentences for n in range(4))
    for (_, start, end, _), (probability,) in zip(spans.places, spans.probabilities, strict=True):
        sentence = next(" ".join(doc.words(words)) for words in doc.sentences if start < words[-1][1])
        positive = plain_log_likelihood(ranker, sentence, f"{doc.text[start:end]} is a term")
        negative = plain_log_likelihood(ranker, sentence, f"{doc.text[start:end]} is not a term")
        # Through the log, since an untrained model puts nearly all its weight on the shorter template.
        assert float(torch.tensor(probability).log()) == pytest.approx(
            float(torch.nn.functional.logsigmoid(positive - negative)), abs=tolerance
        )


@pytest.mark.parametrize("kind", ["bart", "mbart", "m2m_100", "marian", "pegasus", "t5", "mt5", "mvp"])
def test_packed_log_likelihoods_equal_plain_ones(tiny_model, kind, monkeypatch):
    monkeypatch.setattr(packed, "_MAX_NODES", 100)
    monkeypatch.setattr(packed, "_VOCABULARY_ROWS", 50)
    ranker, doc = ranker_for(tiny_model(kind)), document(TEXT, lang="fr")
    ranker.prepare_inference(EXACT)
    templates, windows = ranker.templates("fr"), ranker.windows([doc])
    targets, verdicts, expected = [], [], []
    for index, window in enumerate(windows):
        for first, length, tokens in ranker.candidates(window):
            targets += [target._replace(scored_from=1) for target in templates.endings(index, tokens)]
            verdicts += templates.verdicts(index, tokens) + templates.endings(index, tokens)
            candidate = " ".join(doc.words(window.words[first : first + length]))
            expected += [
                plain_log_likelihood(ranker, " ".join(doc.words(window.words)), f"{candidate} {ending}")
                for ending in ("is a term", "is not a term")
            ]
    expected = torch.stack(expected)
    encoded = ranker.scorer.encode([templates.source(window) for window in windows])
    torch.testing.assert_close(ranker.scorer.score(encoded, targets, 300), expected, atol=2e-3, rtol=0)
    margins = ranker.scorer.score(encoded, verdicts, 300).view(-1, 4) @ torch.tensor([1.0, -1, 1, -1])
    torch.testing.assert_close(margins, expected[0::2] - expected[1::2], atol=2e-3, rtol=0)


def test_probabilities_equal_plain_scoring_with_real_bart():
    assert_equals_plain_scoring(ranker_for("facebook/bart-base"), document("The yaw drive turns\nRotor blades"), 1e-3)


def test_packed_training_has_the_gradient_of_plain_training(tiny_model, sample):
    ranker, corpus = ranker_for(tiny_model("bart")), sample.load("en", "bees", "ann")
    ranker.prepare_training(EXACT, corpus.documents)
    rows = ranker.rows(corpus, random.Random(0))[:2]
    weight = ranker.pretrained.get_encoder().layers[0].fc1.weight
    (gradient,) = torch.autograd.grad(torch.div(*ranker.loss(rows)), weight)

    total, tokens = 0, 0
    for row in rows:
        for candidate, is_term in zip(row["candidates"], row["is_term"], strict=True):
            template = ranker.tokenizer.decode(candidate)[1:] + (" is a term" if is_term else " is not a term")
            sentence = ranker.tokenizer.decode(row["source"][1:-1], clean_up_tokenization_spaces=False)[1:]
            total -= plain_log_likelihood(ranker, sentence, template)
            tokens += len(ranker.tokenizer(" " + template)["input_ids"])
    torch.testing.assert_close(gradient, torch.autograd.grad(total / tokens, weight)[0], atol=1e-5, rtol=1e-3)


def test_training_keeps_every_term_and_three_tenths_of_the_rest(tiny_model, sample):
    corpus = sample.load("en", "bread", "ann")
    everything, kept = (
        [
            label
            for row in ranker_for(tiny_model("bart"), negatives=share).rows(corpus, random.Random(0))
            for label in row["is_term"]
        ]
        for share in (1.0, 0.3)
    )
    assert kept.count(True) == everything.count(True) >= len(corpus.annotation.terms)
    assert kept.count(False) / everything.count(False) == pytest.approx(0.3, abs=0.03)


def test_mbart_gets_its_language_code_and_start_token(tiny_model):
    ranker = ranker_for(tiny_model("mbart"))
    for lang, code in [("en", "en_XX"), ("fr", "fr_XX"), ("nl", "nl_XX")]:
        framing = ranker.templates(lang).framing
        assert ranker.tokenizer.convert_ids_to_tokens(framing.before_source + framing.after_source) == [code, "</s>"]
        assert ranker.tokenizer.convert_ids_to_tokens(framing.before_target) == ["</s>", code]
    with pytest.raises(UserError, match="no code for xx"):
        ranker.templates("xx")


def test_a_long_sentence_loses_no_candidate(tiny_model):
    ranker, doc = ranker_for(tiny_model("bart")), document(" ".join(f"word{number}" for number in range(150)))
    ranker.prepare_inference(EXACT)
    places = ranker.score([doc], EXACT).places.tolist()
    assert len(places) == len(set(map(tuple, places))) == 150 + 149 + 148 + 147
