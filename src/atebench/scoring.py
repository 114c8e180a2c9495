"""`atebench score`: the evaluator, for anyone's term list or keyphrases."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from atebench.corpora import named_corpus
from atebench.runfolder import read_predictions
from atebench.table import new_table, print_plainly
from atedata.documents import Corpus, term_key
from atedata.errors import UserError
from atedata.keyphrase_files import JSON_SUFFIXES, read_fields, read_lists, read_records
from atedata.keyphrases import has_keyphrases, keyphrase_corpus
from atedata.method import accepted_terms
from atedata.records import PHRASE_FIELDS, TEXT_FIELDS
from atedata.splits import TERM_LIST
from atedata.storage import digest
from atedata.subsets import first_documents
from atedata.tables import read_terms
from eval.keyphrases import CUT_OFFS, Judgement
from eval.protocols import protocol_named
from eval.scoring import corpus_signature, headline, signature
from eval.terms import count_predictions, count_terms

_MEASURES = ("precision", "recall", "f1")


def _require_all(ids: Collection[str], corpus: Corpus, path: Path) -> None:
    if missing := [document.id for document in corpus.documents if document.id not in ids]:
        raise UserError(
            f"{path} has no line for {len(missing)} documents of {corpus.name}, such as {missing[0]}; "
            "--limit N scores the first N"
        )


def _holds_keyphrases(gold: Path) -> bool:
    if gold.suffix.lower() in JSON_SUFFIXES:
        return True
    fields = read_fields(gold)[:1] if gold.suffix.lower() in (".csv", ".tsv", ".xlsx") else []
    return any(own.keys() & {*TEXT_FIELDS} and own.keys() & {*PHRASE_FIELDS} and "term" not in own for own in fields)


def _score_keyphrases(path: Path, corpus: Corpus, limit: int | None, protocol: str, k: Sequence[int]) -> dict[str, Any]:
    lists = read_lists(path)
    if unknown := sorted(lists.keys() - {document.id for document in corpus.documents}):
        raise UserError(
            f"{path} has ids that {corpus.name} lacks, such as {unknown[0]}; its first is {corpus.documents[0].id}"
        )
    corpus = first_documents(corpus, limit, "--limit")
    _require_all(lists, corpus, path)
    result = {"signature": corpus_signature(corpus, protocol), "headline": headline(protocol)}
    return result | Judgement(lists, corpus, protocol_named(protocol)).scores(k)


def score(
    predictions: str | Path,
    corpus: str | None = None,
    gold: str | Path | None = None,
    protocol: str | None = None,
    *,
    k: Sequence[int] = CUT_OFFS,
    limit: int | None = None,
    tokenised: bool = False,
) -> dict[str, Any]:
    """Score a file against a named corpus, such as `acter/en/htfl/ann` or `inspec`, or against a gold file.

    Returns the signature, and the scores as fractions under the keys of a run's metrics.json.
    """
    path = Path(predictions)
    if (corpus is None) == (gold is None):
        raise UserError("give either a corpus or a gold file")
    if gold is not None and tokenised:
        raise UserError("--tokenised goes with --corpus")
    reference = named_corpus(corpus, tokenised) if corpus is not None else None
    if gold is not None and _holds_keyphrases(Path(gold)):
        records = read_records(Path(gold))
        reference = keyphrase_corpus(records, "file/all", digest(records)[:12], "en", "")
    if reference and has_keyphrases(reference):
        return _score_keyphrases(path, reference, limit, protocol or "standard", k)
    if protocol not in (None, TERM_LIST):
        raise UserError(f"the protocol {protocol} is for keyphrases, but the gold standard is a term list")

    run = read_predictions(path) if path.suffix.lower() == ".jsonl" else None
    terms = read_terms(path) if run is None else accepted_terms(run)
    if reference is None:
        if limit is not None:
            raise UserError("--limit needs documents, and a gold list has none")
        if not (keys := {term_key(term) for term in read_terms(Path(str(gold)))}):
            raise UserError(f"{gold} holds no terms")
        return {"signature": signature(f"gold:list-{digest(keys)[:12]}"), **count_terms(terms, keys).scores()}
    reference = first_documents(reference, limit, "--limit")
    if run is not None:
        _require_all({prediction.id for prediction in run}, reference, path)
    counts = count_terms(terms, reference.annotation.terms) if run is None else count_predictions(run, reference)
    return {"signature": corpus_signature(reference), **counts.scores()}


def print_scores(result: dict[str, Any]) -> None:
    if "f1" in result:
        print("  ".join(f"{name} {100 * result[name]:.1f}" for name in _MEASURES))
        print("{matches} of {predicted} predicted terms are among the {gold} gold terms".format(**result))
    else:
        table = new_table(["Phrases", "At"], [name.title() for name in _MEASURES])
        for key in result:
            if (cut := re.fullmatch(r"(?:(present|absent)/)?f1@(.+)", key)) is not None:
                scores = (f"{100 * result[key.replace('f1', name)]:.2f}" for name in _MEASURES)
                table.add_row(cut[1] or "all", cut[2], *scores)
        print_plainly(table)
    print(result["signature"])
