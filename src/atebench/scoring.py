"""`atebench score`: the evaluator, for anyone's term list."""

from pathlib import Path
from typing import Any

from atebench.configuration import corpus_source
from atebench.runfolder import read_predictions
from atedata.documents import Corpus, term_key
from atedata.errors import UserError
from atedata.method import accepted_terms
from atedata.storage import digest
from atedata.tables import read_terms
from eval.terms import corpus_signature, count_predictions, count_terms, signature


def _named_corpus(name: str, tokenised: bool) -> Corpus:
    parts = name.lower().split("/")
    if len(parts) != 4:
        raise UserError(f"--corpus is {name!r}; write CORPUS/LANG/DOMAIN/GOLD, such as acter/en/htfl/ann")
    family, lang, domain, gold = parts
    return corpus_source(family).load(lang, domain, gold, tokenised)


def score_file(path: Path, corpus_name: str | None, gold_file: Path | None, tokenised: bool = False) -> dict[str, Any]:
    predictions = read_predictions(path) if path.suffix.lower() == ".jsonl" else None
    terms = read_terms(path) if predictions is None else accepted_terms(predictions)
    if gold_file is not None:
        if tokenised:
            raise UserError("--tokenised goes with --corpus")
        gold = {term_key(term) for term in read_terms(gold_file)}
        if not gold:
            raise UserError(f"{gold_file} holds no terms")
        return {"signature": signature(f"gold:list-{digest(gold)[:12]}"), **count_terms(terms, gold).scores()}

    corpus = _named_corpus(corpus_name or "", tokenised)
    if predictions is None:
        counts = count_terms(terms, corpus.annotation.terms)
    else:
        ids = {prediction.id for prediction in predictions}
        if missing := [document.id for document in corpus.documents if document.id not in ids]:
            raise UserError(f"{path} has no line for {len(missing)} documents of {corpus.name}, such as {missing[0]}")
        counts = count_predictions(predictions, corpus)
    return {"signature": corpus_signature(corpus), **counts.scores()}
