"""What `extract` returns."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from atebench.extraction.entries import Term
from atebench.extraction.writers import check_output, rendered
from atedata.documents import Document
from atedata.files import write_output

_WIDEST_TERM = 60


@dataclass(frozen=True)
class Glossary:
    """The terms, best first. `failures` name what was not read or answered, and `notices` the files passed over."""

    terms: list[Term]
    failures: list[str]
    notices: list[str]
    documents: Sequence[Document] = field(repr=False)
    method: str = ""
    for_keyphrases: bool = False

    def __iter__(self) -> Iterator[Term]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def save(self, path: str | Path) -> None:
        """As .csv, .xlsx, .jsonl, .tbx or .html. A file that holds decisions is never overwritten."""
        check_output(Path(path))
        write_output(Path(path), rendered(self, Path(path).suffix.lower()))

    def print(self, rows: int | None = None) -> None:
        """The table goes to standard output, and the summary to standard error."""
        # Not with rich, which takes a millisecond for each of thousands of rows.
        shown, has_documents = self.terms[:rows], self.for_keyphrases
        width = min(max((len(each.term) for each in shown), default=4), _WIDEST_TERM)
        lines = [f"{'Term':{width}}  Score  Frequency  {'Document' if has_documents else 'Documents  Variants'}"]
        for each in shown:
            score = "" if each.score is None else f"{each.score:.3f}"
            others = "; ".join(variant for variant in each.variants if variant.lower() != each.term.lower())
            last = each.document if has_documents else f"{each.documents:9}  {others}"
            lines.append(f"{each.term:{width}}  {score:5}  {each.frequency:9}  {last}".rstrip())
        print(*lines, *[f"and {len(self) - len(shown):,} more"] * (len(self) > len(shown)), sep="\n")
        languages = ", ".join(sorted({document.lang for document in self.documents}))
        found = _counted(len(self), "keyphrase" if self.for_keyphrases else "term")
        summary = (
            f"{found} from {_counted(len(self.documents), 'document')} ({languages or 'no text'}), by {self.method}"
        )
        problems = [
            *(f"Passed over: {notice}" for notice in self.notices),
            *(f"FAILED: {each}" for each in self.failures),
        ]
        print(summary, *problems, sep="\n", file=sys.stderr)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
