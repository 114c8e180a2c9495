"""Training the retriever. It sees the target's text, and never its labels."""

import random
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from atedata.errors import UserError
from atedata.method import Task
from atedata.storage import digest
from atemodels.embedding import Embedder
from atemodels.hub import revision
from atemodels.store import Workshop, trained_once, trainer_settings
from promptate.retrieval.pairs import mine_pairs
from promptate.retrieval.pool import Pool
from promptate.retrieval.settings import Retrieval

_VERSION = 1


def checkpoints(
    task: Task, pool: Pool, targets: Sequence[str], settings: Retrieval, seed: int
) -> tuple[list[Path], dict[str, float]]:
    """A folder with the two encoders for each epoch, and figures of the training."""
    targets = targets if settings.mmd_weight or settings.orthogonality_weight else []
    # The pool's folder is named by its content.
    shaping = {
        name: value for name, value in vars(settings).items() if name not in ("evaluator_texts", "target_examples")
    }
    key = digest(
        _VERSION, pool.path.parent.name, targets, shaping, revision(settings.encoder), revision(settings.embedder), seed
    )
    devices = trainer_settings(settings.trainer)["devices"]
    folder, metrics = trained_once(task, key, devices, partial(_train, pool.path, targets, settings, seed))
    return [folder / "epochs" / str(number) for number in range(int(metrics["validations"]))], metrics


def _train(
    pool_file: Path, targets: Sequence[str], settings: Retrieval, seed: int, _: Task, workshop: Workshop
) -> dict[str, float]:
    import torch

    from atemodels.hardware import Hardware
    from atemodels.lightning_module import Lesson
    from atemodels.training import train
    from promptate.retrieval.dual_encoder import DualEncoder

    pool = Pool(pool_file)
    pairs = mine_pairs(pool, Embedder(settings.embedder), settings, random.Random(seed))
    if not pairs:
        raise UserError(f"no two training texts are more alike than method.retrieval.threshold ({settings.threshold})")
    torch.manual_seed(seed)
    network = DualEncoder(settings)
    network.prepare_training(Hardware.choose(settings.trainer))

    def rows(rng: random.Random) -> Iterator[dict[str, Any]]:
        for query, positives, negatives in pairs:
            chosen = {"query": query, "positive": rng.choice(positives), "negative": rng.choice(negatives)}
            # Drawn without targets too, so that the rows of an ablation differ in nothing else.
            place = rng.random()
            yield {
                # Batches by length would compare a query only with texts of its own length.
                "size": settings.tokens,
                "related": [query, *positives],
                "target": network.tokens(targets[int(place * len(targets))] if targets else ""),
                **{name: network.tokens(pool[index].text) for name, index in chosen.items()},
                **{f"{name}_index": index for name, index in chosen.items()},
            }

    def keep_epoch(number: int) -> float:
        # The evaluator chooses later, when it has seen all checkpoints; a rising score keeps training going.
        network.save(workshop.scratch / "epochs" / str(number))
        return number + 1

    lesson = Lesson(network, settings.recipe, rows, keep_epoch, seed)
    metrics = train(lesson, trainer_settings(settings.trainer), workshop)
    shutil.copytree(workshop.scratch / "epochs", workshop.product / "epochs")
    return {"validations": metrics["validations"], "training_queries": len(pairs)}
