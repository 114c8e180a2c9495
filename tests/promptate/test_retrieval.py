import json
import random
import shutil
from math import exp, log

import numpy as np
import pytest
import torch

from atebench.configuration import build, compose_config
from atebench.corpora import named_corpus
from atebench.runfolder import RunFolder
from atemodels.embedding import Embedder
from atemodels.mmd import squared_mmd
from fake_server import completion, error
from promptate.retrieval.dual_encoder import contrastive_loss, orthogonality_loss
from promptate.retrieval.evaluator import predicted_quality, pseudo_target
from promptate.retrieval.pairs import mine_pairs, relevance
from promptate.retrieval.pool import Demonstration, Pool
from promptate.retrieval.search import nearest
from promptate.retrieval.selector import Selector
from support import mistake, predictions, run

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SUBJECTS = {
    "horse": ["dressage", "saddle", "canter", "bridle", "stirrup", "trot"],
    "database": ["sql", "index", "query", "table"],
}


@pytest.fixture(scope="module")
def settings():
    return build(compose_config(["method=srd", "method.retrieval.evaluator_texts=4"]).method.retrieval)


@pytest.fixture
def pool(tmp_path):
    rows = [
        Demonstration(f"All about the {name} and its {word}.", name, [name, word], "")
        for name in SUBJECTS
        for word in SUBJECTS[name]
    ]
    Pool.write(tmp_path / "pool.arrow", rows)
    return Pool(tmp_path / "pool.arrow")


def test_the_contrastive_loss_by_hand():
    queries, passages = torch.eye(2), torch.tensor([[1.0, 0], [0, 1], [0.6, 0.8]])
    first, second = -log(exp(2) / (exp(2) + 1 + exp(1.2))), -log(exp(2) / (1 + exp(2) + exp(1.6)))
    assert contrastive_loss(queries, passages, 0.5) == pytest.approx((first + second) / 2)
    ignored = torch.tensor([[False, False, True]] * 2)
    assert contrastive_loss(queries, passages, 0.5, ignored) == pytest.approx(-log(exp(2) / (exp(2) + 1)))


def test_the_mmd_by_hand():
    source, target = torch.tensor([[0.0], [1]]), torch.tensor([[1.0], [3]])
    across = (exp(-0.5) + exp(-4.5) + 1 + exp(-2)) / 4
    assert squared_mmd(source, target, 0.5) == pytest.approx(exp(-0.5) + exp(-2) - 2 * across)


def test_the_orthogonality_loss_by_hand():
    # Means (2, 0) and (-3, 4); variances (2, 0) and (2, 2).
    source, target = torch.tensor([[1.0, 0], [3, 0]]), torch.tensor([[-2.0, 3], [-4, 5]])
    assert orthogonality_loss(source, target) == pytest.approx(3 / 5 + 0.5**0.5)


def test_relevance_by_hand():
    assert relevance(0.5, ["neural networks", "gpu"], ["Neural network", "cpu"], 0.8) == pytest.approx(0.4 + 0.2 / 3)


def test_search_is_exact():
    vectors = np.random.default_rng(0).normal(size=(300, 16)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    indices, cosines = nearest(vectors[:9], vectors, 4)
    assert indices.tolist() == (-vectors[:9] @ vectors.T).argsort(1)[:, :4].tolist()
    assert cosines[:, 0] == pytest.approx(1, abs=1e-5)


def test_embeddings_are_computed_once_and_read_a_long_text_to_its_end(empty_cache):
    texts = ["filler words " * 200 + ending * 400 for ending in ("horse ", "database ")]
    first, again = Embedder(MINILM), Embedder(MINILM)
    vectors = first(texts)
    assert np.array_equal(vectors, again(texts))
    assert "_encoder" not in vars(again)
    similarities = vectors @ first(["horse", "database"]).T
    assert similarities.argmax(axis=0).tolist() == [0, 1]


def test_positive_pairs_share_their_subject(pool, settings):
    mined = mine_pairs(pool, Embedder(MINILM), settings, random.Random(0))
    assert len(mined) == len(pool)
    assert all({pool[index].domain for index in pairs.positives} == {pool[pairs.query].domain} for pairs in mined)
    assert all(pairs.negatives and not {pairs.query, *pairs.positives} & {*pairs.negatives} for pairs in mined)


@pytest.mark.parametrize("encoders", [None, (MINILM, MINILM)])
def test_a_choice_is_of_the_text_alone_and_never_a_copy_of_it(pool, settings, encoders):
    selector, texts = Selector(settings, 1, [], pool, (2, 0), encoders), ["My pony gallops.", pool[7].text.upper()]
    together = selector.choose(texts)
    assert [[each.text for each in own] for own in together] == [
        [each.text for each in selector.choose([text])[0]] for text in texts
    ]
    assert pool[7].text not in [each.text for each in together[1]]
    assert not encoders or [[each.domain for each in own] for own in together] == [["horse"] * 2, ["database"] * 2]


def test_the_evaluator_prefers_the_checkpoint_with_better_answers(pool, settings):
    is_target = pseudo_target(pool, Embedder(MINILM), 0)
    assert [pool[index].domain for index in np.flatnonzero(is_target)] == ["database"] * 4

    def retrieve(checkpoint, texts, allowed):
        assert allowed is None or not (allowed & is_target).any()
        return [[pool[0]._replace(output=checkpoint)] for _ in texts]

    def answer(asked, shown):
        return [
            text.strip(".").split()[3::3] if own[0].output == "good" else ["weather"]
            for (text, _), own in zip(asked, shown, strict=True)
        ]

    targets = [("All about the engine and its piston.", ""), ("All about the tree and its root.", "")]
    bad, good = predicted_quality(["bad", "good"], pool, targets, retrieve, answer, settings, 0)
    assert good > bad + 0.3


def srd(server, *overrides):
    server.answer = lambda _: completion('{"present": ["linux"], "absent": ["centos"]}')
    small = [
        "data.limit=3",
        "data.train_limit=40",
        "data.val_limit=5",
        "method.retrieval.tokens=24",
        "method.retrieval.threshold=0.2",
    ]
    return [
        *server.overrides[1:],
        "method=srd",
        "data=stackexchange",
        *small,
        "trainer.max_epochs=2",
        "method.retrieval.evaluator_texts=2",
        *overrides,
    ]


@pytest.mark.parametrize(
    ("selector", "shown"), [("none", 0), ("fixed", 2), ("random", 2), ("embedding", 2), ("retriever+target", 4)]
)
def test_srd_end_to_end(shared, server, tmp_path, selector, shown):
    folder = run(tmp_path / "runs", *srd(server, f"method.demonstrations={selector}"))
    body, metrics = server.requests[-1], folder.metrics()
    prompt = body["messages"][-1]["content"]
    assert (prompt.count("\nAnswer: {"), prompt.count("its distance")) == (
        shown,
        2 * selector.startswith(("emb", "ret")),
    )
    assert body["response_format"]["json_schema"]["schema"]["required"] == ["present", "absent"]
    assert (metrics["used_unlabelled_text"], metrics["leak/demonstration_text"]) == (shown == 4, 0)
    val = named_corpus("stackexchange/val").documents[:5]
    assert sum(each.text[:60] in prompt for each in val) == 2 * (shown == 4)

    moved = RunFolder(folder.path.rename(tmp_path / "moved"))
    shutil.rmtree(tmp_path / "runs")
    server.requests.clear()
    assert moved.load_method().extract(named_corpus("stackexchange").documents[:3]) == predictions(moved)
    assert not server.requests


def test_the_retriever_serves_terms_too(server, tmp_path):
    settings = [
        f"method.retrieval.embedder={MINILM}",
        "method.retrieval.threshold=0.3",
        "method.retrieval.evaluator_texts=3",
    ]
    metrics = run(
        tmp_path,
        *server.overrides,
        "method.demonstrations=retriever",
        "trainer.max_epochs=2",
        "data.limit=1",
        *settings,
    ).metrics()
    outputs = [turn.partition("\n")[0] for turn in server.requests[-1]["messages"][-1]["content"].split("Output: ")[1:]]
    assert [bool(json.loads(output)) for output in outputs] == [True, True, False]
    assert metrics["training_queries"] > 10


def test_target_examples_need_the_targets_validation_set(shared, server, capsys, tmp_path):
    settings = srd(server, "method.demonstrations=retriever+target", "data=kptimes", "wandb.mode=disabled")
    assert "own validation set" in mistake(capsys, "run", f"runs_dir={tmp_path}", *settings)


def test_an_unreadable_answer_costs_one_document_and_a_schema_is_optional(shared, server, tmp_path):
    def answer(body):
        if "response_format" in body:
            return error(400, "This response_format type is unavailable now")
        return completion("no idea" if "centos" in body["messages"][-1]["content"] else '{"a": ["linux"]}')

    settings = srd(server, "method.demonstrations=none")
    server.answer = answer
    folder = run(tmp_path, *settings)
    assert [len(each.phrases) for each in predictions(folder)] == [0, 1, 1]
    assert (folder.metrics()["malformed/unreadable"], folder.metrics()["complete"]) == (1, True)
