"""Tagging English equi: atebench against the token-classification pipeline."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from atebench.configuration import corpus_source
from atebench.runfolder import RunFolder
from atedata.documents import Document
from atedata.tags import ranges_of, span_of
from eval.terms import count_predictions, count_terms
from harness import Result, isolated, measured, precision_name, report, some_sentences

CORPUS = ("en", "equi", "ann")


def _pipeline(network: Path, precision: str) -> Any:
    import torch
    import transformers as hf
    from safetensors.torch import load_file

    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    labels = {0: "O", 1: "B-TERM", 2: "I-TERM"}
    model = hf.AutoModelForTokenClassification.from_pretrained(network, id2label=labels, dtype=dtype)
    heads = load_file(network / "heads.safetensors")
    model.classifier.load_state_dict({name: heads[f"iob.{name}"] for name in ("weight", "bias")})
    tokenizer = hf.AutoTokenizer.from_pretrained(network)
    return hf.pipeline("token-classification", model, tokenizer=tokenizer, aggregation_strategy="first", device="cpu")


def _terms(pipeline: Any, documents: list[Document], batch_size: int) -> set[str]:
    """Distinct sentences, sorted by length, as a careful user would pass them."""
    places = {" ".join(doc.words(words)).lower(): (doc, words) for doc in documents for words in doc.sentences}
    texts, terms = sorted(places, key=lambda text: len(pipeline.tokenizer.tokenize(text))), set()
    for text, entities in zip(texts, pipeline(texts, batch_size=batch_size), strict=True):
        (document, words), position, offsets = places[text], 0, []
        for word in text.split(" "):
            offsets.append((position, position + len(word)))
            position += len(word) + 1
        for word_range in ranges_of(offsets, [(entity["start"], entity["end"]) for entity in entities]):
            terms.add(document.text[slice(*span_of(words, word_range))])
    return terms


def best_settings(network: Path) -> Result:
    """On sentences of one length band, which is what a batch of the sorted domain holds."""
    trial = sorted(some_sentences("equi", 1000), key=lambda document: len(document.sentences[0]))[520:648]
    seconds = {}
    for precision, sizes in {"bf16": [8, 16, 32, 64], "fp32": [32]}.items():
        pipeline = _pipeline(network, precision)
        _terms(pipeline, trial[:8], 8)
        for size in sizes:
            with measured() as result:
                _terms(pipeline, trial, size)
            seconds[precision, size] = result["seconds"]
    return {"best": min(seconds, key=seconds.__getitem__)}


def with_pipeline(network: Path, precision: str, batch_size: int) -> Result:
    corpus, pipeline = corpus_source("acter").load(*CORPUS), _pipeline(network, precision)
    with measured() as result:
        terms = _terms(pipeline, list(corpus.documents), batch_size)
    return result | {"precision": precision, "f1": count_terms(terms, corpus.annotation.terms).f1}


def with_atebench(run: Path, int8: bool) -> Result:
    from atemodels.decision import Decision
    from atemodels.evidence import Evidence
    from atemodels.hardware import Hardware
    from iobate.tagger import Tagger

    corpus, hardware = corpus_source("acter").load(*CORPUS), Hardware.choose({"accelerator": "cpu"})
    tagger, decision = Tagger.load(run / "network", hardware.dtype), Decision.read(run / "decision.json")
    tagger.settings = replace(tagger.settings, int8=int8)
    tagger.prepare_inference(hardware)
    with measured() as result:
        predictions = decision.predictions(Evidence(corpus.documents, tagger.score(corpus.documents, hardware)))
    precision = "int8" if int8 and hardware.has_fast_int8 else precision_name(hardware)
    return result | {"precision": precision, "f1": count_predictions(predictions, corpus).f1}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", type=Path, help="the folder of an iobate_paper run, whose weights a pipeline can use")
    parser.add_argument("best", type=Path, help="the folder of an iobate run")
    options = parser.parse_args()
    paper, best = RunFolder(options.paper).model_dir, RunFolder(options.best).model_dir
    precision, batch_size = isolated(best_settings, paper / "network")["best"]
    results = {
        f"pipeline, batches of {batch_size}": isolated(with_pipeline, paper / "network", precision, batch_size),
        "the same weights": isolated(with_atebench, paper, False),
        "the same weights in int8": isolated(with_atebench, paper, True),
        "iobate without int8": isolated(with_atebench, best, False),
        "iobate": isolated(with_atebench, best, True),
    }
    report("tagger_inference", "All 3,090 sentences of English equi, XLM-R base", results)
