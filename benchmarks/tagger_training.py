"""An epoch on English corp and wind: atebench against transformers' Trainer.

A whole epoch takes the slowest contender over an hour, so each trains on batches spread evenly over its epoch's
batches by size, after one step to warm up, and the mean step is multiplied by the epoch's steps.
"""

import argparse
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from atebench.configuration import build, compose_config
from atedata.examples import labelled_sentences
from atedata.tags import tags_from_ranges
from harness import Result, isolated, measured, precision_name, report

BASE = "FacebookAI/xlm-roberta-base"
OURS = {
    "iobate_paper": ["method=iobate_paper"],
    "iobate with 12 layers, 6 of them trained, on every distinct sentence": [
        f"method.model={BASE}",
        "method.tagger.layers=12",
        "method.recipe.term_repeats=null",
    ],
    "iobate": [],
}


def spread(batches: list[list[int]], lengths: list[int], steps: int) -> list[list[int]]:
    """The narrowest full batch to warm up, then the middle one of each of `steps` equal groups by size."""
    full = sorted(batches, key=lambda batch: len(batch) * max(lengths[index] for index in batch))
    return [full[1], *(full[int((step + 0.5) * len(full) / steps)] for step in range(steps))]


def restart(result: Result) -> None:
    result.update(flop=0, started=time.perf_counter())


def with_trainer(tuned: bool, steps: int) -> Result:
    import torch
    import transformers as hf
    from transformers.trainer_pt_utils import LengthGroupedSampler

    tokenizer, rows = hf.AutoTokenizer.from_pretrained(BASE), []
    for corpus in build(compose_config(["data=acter", "data.train_langs=en"]).data).train:
        for example in labelled_sentences(corpus):
            row = tokenizer([word.lower() for word in example.words], is_split_into_words=True, truncation=True)
            tags, words = tags_from_ranges(example.mentions, len(example.words)), row.word_ids()
            pairs = zip(words, [None, *words], strict=False)
            labels = [-100 if word in (None, before) else "OBI".index(tags[word]) for word, before in pairs]
            rows.append({**row, "labels": labels})
    hf.set_seed(0)
    lengths = [len(row["input_ids"]) for row in rows]
    order = list(LengthGroupedSampler(32, lengths=lengths)) if tuned else torch.randperm(len(rows)).tolist()
    batches = [order[start : start + 32] for start in range(0, len(order) - 31, 32)]
    chosen = [rows[index] for batch in spread(batches, lengths, steps) for index in batch]

    class WarmUp(hf.TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            if state.global_step == 1:
                restart(result)

    with tempfile.TemporaryDirectory() as scratch:
        arguments = hf.TrainingArguments(
            scratch,
            per_device_train_batch_size=32,
            learning_rate=2e-5,
            num_train_epochs=1,
            use_cpu=True,
            bf16=tuned,
            optim="adamw_torch_fused" if tuned else "adamw_torch",
            train_sampling_strategy="sequential",
            save_strategy="no",
            report_to="none",
        )
        model = hf.AutoModelForTokenClassification.from_pretrained(BASE, num_labels=3)
        collator = hf.DataCollatorForTokenClassification(tokenizer)
        trainer = hf.Trainer(model, arguments, collator, chosen, callbacks=[WarmUp()])
        with measured() as result:
            trainer.train()
    return result | {
        "precision": "bf16" if tuned else "fp32",
        "epoch_seconds": result["seconds"] * len(batches) / steps,
    }


def with_atebench(overrides: list[str], steps: int) -> Result:
    from atemodels import lightning_module, training
    from atemodels.batching import batches_by_length
    from atemodels.hardware import Hardware
    from atemodels.store import Workshop

    config = compose_config(["data=acter", "data.train_langs=en", "trainer.accelerator=cpu", *overrides])
    method, corpora = build(config.method), build(config.data).train
    golds = ["ann", "nes"] if method.tagger.all_golds else ["ann"]
    network, hardware = method.new_network(golds), Hardware.choose(method.trainer)
    network.prepare_training(hardware, [document for corpus in corpora for document in corpus.documents])
    started = time.perf_counter()
    rows = list(method.sampler(network, corpora, golds)(random.Random(0)))
    preparation = time.perf_counter() - started
    lengths = [row["size"] for row in rows]
    batches = batches_by_length(lengths, method.recipe.batch_tokens, method.recipe.batch_size)

    def after_step(module: Any, outputs: Any, batch: Any, index: int) -> None:
        usual(module, outputs, batch, index)
        if index == 0:
            restart(result)

    usual = lightning_module.Training.on_train_batch_end
    lesson = lightning_module.Lesson(network, replace(method.recipe, least_steps=0), lambda _: rows, None, 0)
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(lightning_module, "batches_by_length", return_value=spread(batches, lengths, steps)),
        patch.object(lightning_module.Training, "on_train_batch_end", after_step),
        measured() as result,
    ):
        training.train(lesson, method.trainer | {"max_epochs": 1}, Workshop(Path(scratch), Path(scratch)))
    return result | {
        "precision": precision_name(hardware),
        "epoch_seconds": preparation + result["seconds"] * len(batches) / steps,
        "subwords": sum(lengths),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=12, help="timed steps; a third as many for the fp32 Trainer")
    steps = parser.parse_args().steps
    results = {
        "Trainer, the paper's settings": isolated(with_trainer, False, steps // 3),
        "Trainer, its speed options": isolated(with_trainer, True, steps),
        **{name: isolated(with_atebench, overrides, steps) for name, overrides in OURS.items()},
    }
    report("tagger_training", f"An epoch on English corp and wind, from {steps} steps ({steps // 3} in fp32)", results)
