"""Runs each contender in a process of its own, and reports time, peak memory and use of the machine."""

import json
import multiprocessing
import os
import platform
import random
import re
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from atebench.configuration import corpus_source
from atebench.table import new_table, print_plainly
from atedata.documents import Document

Result = dict[str, Any]
RESULTS = Path(__file__).parent / "results" / "speed"


def some_sentences(domain: str, count: int) -> list[Document]:
    """A random choice of English ACTER sentences, each as a document."""
    documents = corpus_source("acter").load("en", domain, "ann").documents
    places = [(document, sentence) for document in documents for sentence in document.sentences]
    chosen = enumerate(random.Random(0).sample(places, count))
    return [replace(document, id=str(number), sentences=(sentence,)) for number, (document, sentence) in chosen]


def precision_name(hardware: Any) -> str:
    return "bf16" if hardware.precision == "bf16-mixed" else "fp32"


@contextmanager
def measured() -> Iterator[Result]:
    """Yields `seconds` and the `flop` of linear layers, padding and backward pass included."""
    import torch

    from atemodels.int8 import Int8Linear

    result: Result = {"flop": 0}

    def count(module: Any, inputs: Any, output: Any) -> None:
        if isinstance(module, torch.nn.Linear | Int8Linear):
            passes = 1 + (inputs[0].requires_grad + module.weight.requires_grad if output.requires_grad else 0)
            result["flop"] += 2 * inputs[0].numel() * output.shape[-1] * passes

    with torch.nn.modules.module.register_module_forward_hook(count):
        result["started"] = time.perf_counter()
        yield result
        result["seconds"] = time.perf_counter() - result.pop("started")


def _with_peak_memory(function: Callable[..., Result], *arguments: Any) -> Result:
    return function(*arguments) | {"peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9}


def isolated(function: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak_memory, function, *arguments).result()


def matrix_limits() -> Result:
    """The best FLOP/s of one large product in each precision."""
    import torch

    left, right = torch.randn(2048, 768), torch.randn(3072, 768)
    limits: Result = {}
    for name, dtype in {"fp32": torch.float32, "bf16": torch.bfloat16, "int8": torch.int8}.items():
        a, b, times = left.to(dtype), right.to(dtype).T, []
        for _ in range(12):
            started = time.perf_counter()
            (torch._int_mm if name == "int8" else torch.mm)(a, b)
            times.append(time.perf_counter() - started)
        limits[name] = 2 * left.numel() * len(right) / min(times)
    return limits


def report(name: str, work: str, results: dict[str, Result]) -> None:
    """Print the results and keep them under results/speed."""
    limits = isolated(matrix_limits) if any("flop" in result for result in results.values()) else {}
    for result in results.values():
        if "flop" in result:
            result["share_of_limit"] = result.pop("flop") / result["seconds"] / limits[result["precision"]]
    columns = list(dict.fromkeys(key for result in results.values() for key in result))
    table = new_table([name], columns)
    for contender, result in results.items():
        cells = (result.get(key, "") for key in columns)
        table.add_row(contender, *(f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells))
    print_plainly(work, table)
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) if platform.system() == "Linux" else None
    record = {
        "work": work,
        "machine": f"{cpu[1] if cpu else platform.processor()}, {os.cpu_count()} cores",
        "versions": {library: version(library) for library in ("torch", "transformers", "openai")},
        "limit_gflops": {key: round(limit / 1e9) for key, limit in limits.items() if key != "peak_gb"},
        "results": results,
    }
    RESULTS.mkdir(parents=True, exist_ok=True)
    (RESULTS / f"{name}.json").write_text(json.dumps(record, indent=2) + "\n")
