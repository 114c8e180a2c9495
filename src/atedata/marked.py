"""The bundled sample: a sentence to a line, a blank line between documents, [terms] and {named entities} marked."""

import re
from dataclasses import dataclass
from pathlib import Path

from atedata.documents import Annotation, Corpus, Document, Span, term_key
from atedata.errors import UserError
from atedata.sources import TermSource
from atedata.tags import outermost

_WORD = re.compile(r"\w+(?:[-']\w+)*|\S")
_LABELS = {"]": "Term", "}": "Named_Entity"}
_LABELS_OF_GOLD = {"ann": {"Term"}, "nes": {"Term", "Named_Entity"}}


def _unmarked(marked: str) -> tuple[str, dict[Span, str]]:
    text, opened, labels = "", [], {}
    for piece in re.split(r"([][{}])", marked):
        if piece in ("[", "{"):
            opened.append(len(text))
        elif piece in _LABELS:
            labels[opened.pop(), len(text)] = _LABELS[piece]
        else:
            text += piece
    return text, labels


@dataclass(frozen=True, kw_only=True)
class Sample(TermSource):
    def _read(self, lang: str, domain: str, gold: str, tokenised: bool) -> Corpus:
        if tokenised:
            raise UserError(f"{self.name} has no tokenised gold list")
        content = (Path(__file__).parent / "sample" / f"{domain}.txt").read_text(encoding="utf-8")
        documents = []
        terms: dict[str, dict[str, str]] = {name: {} for name in self.golds}
        mentions: dict[str, dict[str, tuple[Span, ...]]] = {name: {} for name in self.golds}
        for number, marked in enumerate(content.split("\n\n"), start=1):
            text, labels = _unmarked(marked)
            lines = re.finditer(".+", text)
            sentences = tuple(tuple(word.span() for word in _WORD.finditer(text, *line.span())) for line in lines)
            documents.append(Document(f"{domain}_{lang}_{number}", text, lang, self.domains[domain], sentences))
            for name in self.golds:
                own = {span: label for span, label in labels.items() if label in _LABELS_OF_GOLD[name]}
                terms[name] |= {term_key(text[start:end]): label for (start, end), label in own.items()}
                mentions[name][documents[-1].id] = tuple(outermost(own))
        annotations = {name: Annotation(terms[name], mentions[name]) for name in self.golds}
        return Corpus(f"{self.name}/{lang}/{domain}", self.version, lang, tuple(documents), annotations, gold)
