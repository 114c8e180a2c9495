"""PromptRank on Inspec: atebench against scoring each pair of a document and a candidate on its own, in batches."""

import argparse

from atebench.configuration import build, compose_config
from atebench.corpora import named_corpus
from atemodels.candidates import find_candidates
from harness import Result, isolated, measured, precision_name, report

_BATCH_SIZE = 16


def score(count: int, by_pair: bool) -> Result:
    import torch

    from atemodels.batching import padded
    from atemodels.hardware import Hardware

    method = build(compose_config(["method=promptrank", "trainer.accelerator=cpu"]).method)
    documents = named_corpus("inspec/val").documents[:count]
    candidates = [find_candidates(document, method.tagger) for document in documents]
    method.weights(documents[0], candidates[0][:1])
    with measured() as result, torch.inference_mode():
        for document, own in zip(documents, candidates, strict=True):
            if not by_pair:
                method.weights(document, own)
                continue
            # Unlike the authors' code, this does not pad every pair to 512 and 30 tokens.
            (source,), targets = method.questions(document, own)
            for start in range(0, len(targets), _BATCH_SIZE):
                ids = padded([target.tokens for target in targets[start : start + _BATCH_SIZE]], 0)
                logits = method.network.pretrained(
                    input_ids=torch.tensor([source] * len(ids)), decoder_input_ids=ids[:, :-1], use_cache=False
                ).logits
                logits.log_softmax(-1, dtype=torch.float32).gather(2, ids[:, 1:, None])
    return result | {"precision": precision_name(Hardware.choose({"accelerator": "cpu"}))}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=15)
    count = parser.parse_args().documents
    results = {"each pair": isolated(score, count, True), "atebench": isolated(score, count, False)}
    report("promptrank", f"The first {count} validation documents of Inspec, t5-base", results)
