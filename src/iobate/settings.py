"""The shape of a tagger."""

from dataclasses import dataclass

from atedata.errors import require_between, require_one_of


@dataclass(frozen=True, kw_only=True)
class TaggerSettings:
    # argmax: the most likely tag of each word. iob: every span's probability under the tags.
    # iob+span: also a head that scores each span, nested ones too.
    decoder: str
    # Learn all the corpus's gold standards, not only the one that is scored.
    all_golds: bool
    lowercase: bool
    # A word is its first subword, or the mean of them all.
    pooling: str
    # Keep this many of the encoder's layers (None is all), and do not train the embeddings and this many of the lowest.
    layers: int | None
    frozen_layers: int | None
    dropout: float
    # Sentences of a document are read together up to this many subwords.
    context: int
    # The longest term, in words, for the decoders that score spans.
    max_words: int
    # A phrase that occurs n times weighs n ** -rarity each time, since the term list counts it once.
    rarity: float
    # The new layers learn this many times faster than the encoder.
    head_rate: float
    # Eight-bit inference where the CPU has instructions for it.
    int8: bool

    def __post_init__(self) -> None:
        require_one_of("method.tagger.decoder", self.decoder, ["argmax", "iob", "iob+span"])
        require_one_of("method.tagger.pooling", self.pooling, ["first", "mean"])
        require_between("method.tagger.dropout", self.dropout, 0, 1)
        require_between("method.tagger.rarity", self.rarity, 0, 1)
        require_between("method.tagger.head_rate", self.head_rate, 0)
        for name, least in {"layers": 1, "frozen_layers": 0, "context": 0, "max_words": 1}.items():
            if (value := getattr(self, name)) is not None:
                require_between(f"method.tagger.{name}", value, least, whole=True)

    @property
    def heads(self) -> int:
        return 2 if self.decoder == "iob+span" else 1
