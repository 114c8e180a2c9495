"""Scoring 20,000 documents: atebench against a plain loop over NLTK's stemmer, both from JSON Lines files."""

import json
import random
import re
import tempfile
import time
from pathlib import Path

from atebench.corpora import named_corpus
from harness import Result, isolated, report

DOCUMENTS = 20_000
_SOURCES = "kp20k kp20k/train kp20k/val kpbiomed kpbiomed/val stackexchange stackexchange/val inspec/train inspec/val"


def write_files(gold_file: Path, predictions_file: Path) -> None:
    """12,000 real documents, of which 8,000 come twice. A prediction is half the gold list and ten runs of words."""
    rng, corpora = random.Random(0), map(named_corpus, _SOURCES.split())
    records = [(each.text, own.annotation.phrases(each)) for own in corpora for each in own.documents if each.text]
    with gold_file.open("w") as gold, predictions_file.open("w") as predictions:
        for text, phrases in (records * 2)[:DOCUMENTS]:
            words = text.split()
            guesses = [" ".join(words[at : at + 2]) for at in rng.choices(range(len(words)), k=10)] + phrases[::2]
            print(json.dumps({"text": text, "keyphrases": phrases}), file=gold)
            print(json.dumps({"keyphrases": rng.sample(guesses, len(guesses))}), file=predictions)


def with_loop(gold_file: Path, predictions_file: Path) -> Result:
    """Only present F1@5, where atebench gives some 270 scores."""
    started = time.perf_counter()
    from nltk.stem.porter import PorterStemmer

    stemmer, precisions, recalls = PorterStemmer(), [], []

    def stems(text: str) -> str:
        return " ".join(stemmer.stem(word) for word in re.findall(r"\w+[+#]*(?!\w)|\w+", text.lower()))

    for record, prediction in zip(
        map(json.loads, gold_file.open()), map(json.loads, predictions_file.open()), strict=True
    ):
        text = f" {stems(record['text'])} "
        gold, predicted = (
            [phrase for phrase in dict.fromkeys(map(stems, own["keyphrases"])) if phrase and f" {phrase} " in text]
            for own in (record, prediction)
        )
        if gold:
            matches = len(set(gold) & set(predicted[:5]))
            precisions.append(matches / 5)
            recalls.append(matches / len(gold))
    precision, recall = sum(precisions) / len(precisions), sum(recalls) / len(recalls)
    return {"seconds": time.perf_counter() - started, "present/f1@5": 2 * precision * recall / (precision + recall)}


def with_atebench(gold_file: Path, predictions_file: Path) -> Result:
    started = time.perf_counter()
    import atebench

    scores = atebench.score(predictions_file, gold=gold_file)
    return {"seconds": time.perf_counter() - started, "present/f1@5": scores["present/f1@5"]}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "gold.jsonl"), Path(scratch, "predictions.jsonl")
        write_files(*files)
        results = {"NLTK loop": isolated(with_loop, *files), "atebench": isolated(with_atebench, *files)}
    report("keyphrase_scoring", f"{DOCUMENTS:,} abstracts and questions, imports and reading included", results)
