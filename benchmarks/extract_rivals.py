"""`atebench extract` beside JATE, YAKE and KeyBERT, on the raw texts of English heart failure.

Times include imports and loading models. F1 is at each list's best length. The rivals are not dependencies, so run
pip install --target rivals --no-deps jate keybert sentence-transformers 'pandas<3' pytz tzdata
and set PYTHONPATH=rivals.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from atebench.corpora import named_corpus
from atedata.documents import term_key
from harness import Result, isolated, report

CORPUS = "acter/en/htfl/ann"


def _texts(folder: Path) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(folder.iterdir())]


def with_jate(algorithm: str, folder: Path) -> list[str]:
    import jate

    # ACTER lists every inflection, so JATE's lemmas get their spellings, and our entries their variants.
    terms = jate.extract_corpus(str(folder), algorithm=algorithm, min_frequency=1)
    return [spelling for term in terms for spelling in sorted(term.surface_forms) or [term.string]]


def with_yake(folder: Path) -> list[str]:
    import yake

    extractor = yake.KeywordExtractor(lan="en", n=3, dedup_lim=1, top=100_000)
    return [term for term, _ in extractor.extract_keywords("\n\n".join(_texts(folder)))]


def with_keybert(folder: Path) -> list[str]:
    from keybert import KeyBERT

    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    lists = model.extract_keywords(_texts(folder), keyphrase_ngram_range=(1, 2), top_n=100)
    return [term for term, _ in sorted((pair for own in lists for pair in own), key=lambda pair: -pair[1])]


def with_atebench(model: Path | None, folder: Path) -> list[str]:
    import atebench

    return [spelling for entry in atebench.extract(folder, model=model) for spelling in (entry.term, *entry.variants)]


def judged(ranking: Callable[[Path], list[str]], folder: Path) -> Result:
    started = time.perf_counter()
    terms = ranking(folder)
    seconds = time.perf_counter() - started
    gold, matches, f1 = named_corpus(CORPUS).annotation.terms, 0, []
    for length, term in enumerate(dict.fromkeys(map(term_key, terms)), start=1):
        matches += term in gold
        f1.append(2 * matches / (length + len(gold)))
    words = sum(len(text.split()) for text in _texts(folder))
    best = {"best_f1": max(f1), "best_length": f1.index(max(f1)) + 1, "whole_list_f1": f1[-1]}
    return best | {"seconds": seconds, "words_per_second": round(words / seconds)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of an iobate run that was not trained on heart failure")
    rankings = {
        "JATE, C-value": partial(with_jate, "cvalue"),
        "JATE, TF-IDF": partial(with_jate, "tfidf"),
        "YAKE": with_yake,
        "KeyBERT": with_keybert,
        "atebench, C-value": partial(with_atebench, None),
        "atebench, iobate": partial(with_atebench, parser.parse_args().run),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for document in named_corpus(CORPUS).documents:
            Path(scratch, f"{document.id}.txt").write_text(document.text, encoding="utf-8")
        results = {name: isolated(judged, ranking, Path(scratch)) for name, ranking in rankings.items()}
    report("extract_rivals", "190 raw abstracts of English heart failure, ANN", results)
