"""The corpora by name, and `atebench data`."""

from atebench.configuration import corpus_names, corpus_source
from atebench.table import new_table, print_plainly
from atedata.documents import Corpus
from atedata.errors import UserError
from atedata.keyphrase_sources import KeyphraseSource
from atedata.keyphrases import Keyphrases
from atedata.sources import TermSource


def named_corpus(name: str, tokenised: bool = False) -> Corpus:
    """CORPUS/LANG/DOMAIN[/GOLD] for terms, and CORPUS[/PART] for keyphrases."""
    family, *rest = name.lower().split("/")
    source = corpus_source(family)
    if isinstance(source, KeyphraseSource):
        if tokenised:
            raise UserError(f"{family} has no tokenised gold list")
        return source.load("/".join(rest) or "test")
    assert isinstance(source, TermSource)
    if len(rest) not in (2, 3):
        raise UserError(f"the corpus is {name!r}; write CORPUS/LANG/DOMAIN/GOLD, such as acter/en/htfl/ann")
    lang, domain, gold = [*rest, source.golds[0]][:3]
    return source.load(lang, domain, gold, tokenised)


def print_corpora() -> None:
    table = new_table(["Name", "Gold", "Version", "Languages", "Domains or parts", "Licence"], [])
    for source in map(corpus_source, corpus_names()):
        if isinstance(source, TermSource):
            kind, languages, parts = "terms", source.languages, [*source.domains]
        else:
            assert isinstance(source, KeyphraseSource)
            kind, languages, parts = "keyphrases", [source.lang], [*source.parts]
        table.add_row(source.name, kind, source.version, " ".join(languages), " ".join(parts), source.licence)
    print_plainly(table)


def print_statistics(name: str) -> None:
    source = corpus_source(name.lower())
    if isinstance(source, TermSource):
        table = new_table(["Language", "Domain"], ["Documents", "Sentences", "Words", *map(str.upper, source.golds)])
        for lang in source.languages:
            for domain in source.domains:
                corpus = source.load(lang, domain, source.golds[0])
                words = sum(len(sentence) for document in corpus.documents for sentence in document.sentences)
                terms = [len(corpus.annotations[gold].terms) for gold in source.golds]
                table.add_row(
                    lang,
                    domain,
                    *(f"{count:,}" for count in [len(corpus.documents), corpus.sentence_count, words, *terms]),
                )
    else:
        assert isinstance(source, KeyphraseSource)
        table = new_table(["Part", "Extent"], ["Documents", "Words", "Keyphrases"])
        for part in source.parts:
            documents = words = phrases = 0
            for corpus in source.training(part):
                assert isinstance(corpus.annotation, Keyphrases)
                documents += len(corpus.documents)
                words += sum(len(document.text.split()) for document in corpus.documents)
                phrases += sum(map(len, corpus.annotation.lists.values()))
            extent = "a subset" if corpus.qualifiers else "whole"
            table.add_row(part, extent, *(f"{count:,}" for count in (documents, words, phrases)))
    print_plainly(
        f"{source.name} {source.version} ({source.licence}). {source.citation}", table, *filter(None, [source.note])
    )
