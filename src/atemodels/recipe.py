"""Training settings that are not Lightning's."""

from dataclasses import dataclass, field

from atedata.errors import require_between


@dataclass(frozen=True, kw_only=True)
class Recipe:
    learning_rate: float
    # A batch holds at most this many tokens and this many rows; None is no limit.
    batch_tokens: int | None
    batch_size: int | None
    weight_decay: float
    # The share of training over which the rate rises. It then falls to zero.
    warmup: float
    # Validations without a better F1 before training stops.
    patience: int
    drop_repeated_sentences: bool
    # Each epoch draws sentences until it has seen every term this often; None is all sentences.
    term_repeats: int | None
    # A small training set is gone through again within each epoch, until training has this many steps.
    least_steps: int = 0
    # An interrupted run loses at most this much training.
    checkpoint_seconds: float = field(default=120, compare=False)

    def __post_init__(self) -> None:
        require_between("method.recipe.learning_rate", self.learning_rate, 0, 1)
        require_between("method.recipe.weight_decay", self.weight_decay, 0)
        require_between("method.recipe.checkpoint_seconds", self.checkpoint_seconds, 0)
        require_between("method.recipe.least_steps", self.least_steps, 0, whole=True)
        require_between("method.recipe.warmup", self.warmup, 0, 0.99)
        for name in ("batch_tokens", "batch_size", "patience", "term_repeats"):
            if (value := getattr(self, name)) is not None:
                require_between(f"method.recipe.{name}", value, 1, whole=True)
