"""The user's own corpus: texts with a glossary, CoNLL files, or documents with keyphrases."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from atedata.conll import Tagged, read_conll
from atedata.documents import Annotation, Corpus, Document, term_key
from atedata.errors import UserError
from atedata.folders import files_under, language_code, languages_of, read_collection
from atedata.formats import cleaned
from atedata.keyphrase_files import JSON_SUFFIXES, TABLE_SUFFIXES, read_records
from atedata.keyphrases import keyphrase_corpus
from atedata.review import ACCEPT, read_decided
from atedata.storage import digest
from atedata.tags import outermost, span_of
from atedata.variants import VariantMatcher, Variants

log = logging.getLogger("atebench.data")

_CONLL_SUFFIXES = (".conll", ".conllu", ".iob", ".iob2", ".bio", ".tsv", ".txt")
GOLD = "ann"
VALIDATION_NAMES = ("dev", "val", "valid", "validation")
# With fewer documents, each is cut into this many parts, so that there is something to hold out.
_LEAST_DOCUMENTS = 4


def _parts(document: Document, mentions: tuple[tuple[int, int], ...]) -> Iterator[Tagged]:
    cuts = sorted(
        {len(document.sentences) * part // (2 * _LEAST_DOCUMENTS) for part in range(2 * _LEAST_DOCUMENTS + 1)}
    )
    for number, (first, stop) in enumerate(pairwise(cuts), start=1):
        own = document.sentences[first:stop]
        start, end = own[0][0][0], own[-1][-1][1]
        sentences = tuple(tuple((a - start, b - start) for a, b in sentence) for sentence in own)
        part = replace(document, id=f"{document.id} part {number}", text=document.text[start:end], sentences=sentences)
        yield part, tuple((a - start, b - start) for a, b in mentions if start <= a < end)


def _term_corpus(name: str, tagged: list[Tagged], terms: set[str]) -> Corpus:
    if len(tagged) < _LEAST_DOCUMENTS:
        tagged = [part for each in tagged for part in _parts(*each)]
    documents = tuple(document for document, _ in tagged)
    annotation = Annotation(dict.fromkeys(sorted(terms), "Term"), {document.id: spans for document, spans in tagged})
    return Corpus(name, "", documents[0].lang, documents, {GOLD: annotation}, GOLD)


def _matched(name: str, documents: list[Document], glossary: list[str]) -> Corpus:
    """A glossary has "rotor blade" where the text has "Rotor blades" too, so every variant is labelled."""
    variants = Variants(documents, documents[0].lang)
    variants.admit(glossary)
    matcher, tagged, terms = (
        VariantMatcher(variants, (key for term in glossary for key in variants.listed(term))),
        [],
        set(),
    )
    for document in documents:
        spans = [
            span_of(words, found) for words in document.sentences for _, found in matcher.find(document.words(words))
        ]
        terms |= {term_key(document.text[start:end]) for start, end in spans}
        tagged.append((document, tuple(outermost(spans))))
    return _term_corpus(name, tagged, terms)


def _from_texts(path: Path, glossary: Path, lang: str | None, subject: str) -> dict[str, Corpus]:
    terms, folder = read_decided(glossary, ACCEPT), read_collection([path], lang, ignored=[glossary])
    for notice in folder.notices:
        log.info("Passed over: %s", notice)
    by_domain: dict[str, list[Document]] = {}
    for document in folder.whole():
        domain, is_inside, _ = document.id.partition("#")[0].partition("/")
        domain = domain if is_inside and path.is_dir() else "all"
        by_domain.setdefault(domain, []).append(replace(document, domain=subject or domain))
    return {domain: _matched(domain, documents, terms) for domain, documents in by_domain.items()}


def _holds_records(file: Path) -> bool:
    return file.suffix.lower() in (*JSON_SUFFIXES, *TABLE_SUFFIXES) and file.suffix.lower() != ".tsv"


def _from_labelled_files(path: Path, lang: str | None, subject: str) -> dict[str, Corpus]:
    """Subfolders are domains. Without any, so are files with the names of parts, such as train.conll."""
    files = [file for file in files_under(path) if _holds_records(file) or file.suffix.lower() in _CONLL_SUFFIXES]
    files = [file for file in files if file.stem.lower() not in ("readme", "license", "licence")]
    by_domain: dict[str, dict[str, Path]] = {}
    for file in files:
        inside = file.relative_to(path) if path.is_dir() else Path(file.name)
        is_part = file.stem.lower() in ("train", "test", *VALIDATION_NAMES) and len(files) > 1
        domain = inside.parts[0] if len(inside.parts) > 1 else file.stem.lower() if is_part else "all"
        by_domain.setdefault(domain, {})[inside.as_posix()] = file
    if len(set(map(_holds_records, files))) > 1:
        raise UserError(
            f"{path} has both tables and text files; if one is the glossary of the others, name it as data.glossary"
        )
    corpora = {}
    for domain, own in by_domain.items():
        if _holds_records(files[0]):
            records = [
                each._replace(id=f"{id}#{each.id}" if len(files) > 1 else each.id, text=cleaned(each.text))
                for id, file in own.items()
                for each in read_records(file)
            ]
            language = lang or languages_of([" ".join(record.text for record in records[:50])])[0]
            corpora[domain] = keyphrase_corpus(records, domain, "", language, subject or domain)
            continue
        try:
            tagged = [each for id, file in own.items() for each in read_conll(file, id, "", subject or domain)]
        except UserError as error:
            raise UserError(f"{error}; for plain texts, set data.glossary to a term list") from error
        language = lang or languages_of([" ".join(document.text[:3000] for document, _ in tagged[:50])])[0]
        terms = {term_key(document.text[start:end]) for document, spans in tagged for start, end in spans}
        if tagged:
            corpora[domain] = _term_corpus(
                domain, [(replace(each, lang=language), spans) for each, spans in tagged], terms
            )
    return corpora


def load_domains(path: str, glossary: str | None, lang: str | None, subject: str | None) -> dict[str, Corpus]:
    root, lang = Path(str(path)).expanduser(), lang and language_code(lang)
    if glossary is None:
        found = _from_labelled_files(root, lang, subject or "")
    else:
        found = _from_texts(root, Path(str(glossary)).expanduser(), lang, subject or "")
    if not found:
        raise UserError(f"data.path: {root} has no documents")
    if bare := [domain for domain, corpus in found.items() if not corpus.annotation.terms]:
        raise UserError(f"no term is labelled or found in the texts of {root if bare[0] == 'all' else bare[0]}")
    version = digest([corpus.digest for corpus in found.values()])[:12]
    return {domain: replace(own, name=f"custom/{own.lang}/{domain}", version=version) for domain, own in found.items()}
