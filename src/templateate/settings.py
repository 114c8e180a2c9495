"""The shape of a template ranker."""

from dataclasses import dataclass

from atedata.errors import UserError, require_between, require_one_of

SLOT = "X"


@dataclass(frozen=True, kw_only=True)
class RankerSettings:
    # The word X stands for the candidate.
    positive: str
    negative: str
    max_words: int
    # The share of negative candidates kept, drawn anew for every epoch.
    negatives: float
    # template: the likelihood of the whole template. verdict: only what tells the two templates apart.
    loss: str
    # A phrase that occurs n times weighs n ** -rarity each time, since the term list counts it once.
    rarity: float
    # Candidates less likely than this at the word where the templates part are dropped without reading on.
    screen: float
    # Longer sentences are read in overlapping windows.
    source_tokens: int
    dropout: float
    freeze_embeddings: bool
    language_codes: dict[str, str]

    def __post_init__(self) -> None:
        require_one_of("method.ranker.loss", self.loss, ["template", "verdict"])
        require_between("method.ranker.max_words", self.max_words, 1, whole=True)
        require_between("method.ranker.source_tokens", self.source_tokens, 32, 500, whole=True)
        for name in ("negatives", "rarity", "screen", "dropout"):
            require_between(f"method.ranker.{name}", getattr(self, name), 0, 1)
        (lead, ending), (other_lead, other_ending) = self.words_around(self.positive), self.words_around(self.negative)
        if lead != other_lead or all(a == b for a, b in zip(ending, other_ending, strict=False)):
            raise UserError(f"the two templates must agree before {SLOT} and differ in a word after it")

    @staticmethod
    def words_around(template: str) -> tuple[list[str], list[str]]:
        words = template.split()
        if words.count(SLOT) != 1:
            raise UserError(f"the template {template!r} must have the word {SLOT} once")
        return words[: words.index(SLOT)], words[words.index(SLOT) + 1 :]
