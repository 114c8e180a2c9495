"""`atebench data`: the corpora and their statistics."""

from atebench.configuration import corpus_names, corpus_source
from atebench.table import new_table, print_plainly


def print_corpora() -> None:
    table = new_table(["Name", "Version", "Languages", "Domains", "Licence"], [])
    for source in map(corpus_source, corpus_names()):
        table.add_row(source.name, source.version, " ".join(source.languages), " ".join(source.domains), source.licence)
    print_plainly(table)


def print_statistics(name: str) -> None:
    source = corpus_source(name.lower())
    table = new_table(["Language", "Domain"], ["Documents", "Sentences", "Words", *map(str.upper, source.golds)])
    for lang in source.languages:
        for domain in source.domains:
            corpus = source.load(lang, domain, source.golds[0])
            sentences = [sentence for document in corpus.documents for sentence in document.sentences]
            terms = [len(corpus.annotations[gold].terms) for gold in source.golds]
            counts = [len(corpus.documents), len(sentences), sum(map(len, sentences)), *terms]
            table.add_row(lang, domain, *(f"{count:,}" for count in counts))
    print_plainly(f"{source.name} {source.version} ({source.licence}). {source.citation}", table)
