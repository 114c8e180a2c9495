"""The device and the fastest precision that it really has."""

import ctypes
import os
import platform
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch

from atedata.errors import UserError, require_one_of

_DTYPES = {"32-true": torch.float32, "bf16-mixed": torch.bfloat16, "16-mixed": torch.float16}


@dataclass(frozen=True)
class Hardware:
    device: str
    precision: str

    @classmethod
    def choose(cls, trainer: Mapping[str, Any] | None = None) -> "Hardware":
        """Follow the trainer's `accelerator` and `precision` where they are not `auto`."""
        available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
        accelerator, precision = ((trainer or {}).get(key, "auto") for key in ("accelerator", "precision"))
        require_one_of("trainer.accelerator", accelerator, ["auto", "gpu", *available])
        precision = "32-true" if precision == 32 else precision
        require_one_of("trainer.precision", precision, ["auto", *_DTYPES])
        wanted = {"auto": list(available), "gpu": ["cuda", "mps"]}.get(accelerator, [accelerator])
        device = next((device for device in wanted if available[device]), None)
        if device is None:
            raise UserError(f"trainer.accelerator is {accelerator}, but this machine has no such device")
        if device == "cpu":
            _tune_memory()
        return cls(device, _fastest_precision(device) if precision == "auto" else precision)

    @property
    def dtype(self) -> torch.dtype:
        """Of inference, and of frozen weights. Pure fp16 overflows in some models, so it is for training only."""
        return torch.bfloat16 if self.precision == "bf16-mixed" else torch.float32

    @property
    def batch_tokens(self) -> int:
        """For inference. On a CPU, activations of this size stay in the cache."""
        return {"cpu": 1024, "mps": 8192, "cuda": 32768}[self.device]

    @property
    def attention(self) -> str:
        """On a CPU in bf16, plain matrix products beat the fused kernel, threefold in training."""
        return "eager" if self.device == "cpu" and self.precision == "bf16-mixed" else "sdpa"

    @property
    def has_fast_int8(self) -> bool:
        return self.device == "cpu" and bool(torch.cpu._is_vnni_supported()) and self.precision == "bf16-mixed"


def _fastest_precision(device: str) -> str:
    if device == "cuda":
        return "bf16-mixed" if torch.cuda.is_bf16_supported(including_emulation=False) else "16-mixed"
    if device == "mps":
        return "bf16-mixed" if torch.backends.mps.is_macos_or_newer(14, 0) else "32-true"
    # Emulated bf16 is slower than fp32.
    return "bf16-mixed" if torch.cpu._is_avx512_bf16_supported() else "32-true"


@cache
def _tune_memory() -> None:
    # oneDNN and torch each keep kernels for 1024 shapes, gigabytes in all. They read these at the first product.
    for cache_size in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache_size, "64")
    # By default glibc unmaps every freed tensor, and the next one pays for fresh pages.
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(mmap_threshold, 32 << 20)
        libc.mallopt(trim_threshold, 1 << 30)


def release_freed_memory() -> None:
    """Batches of ever new shapes leave holes in the kept memory, which only this gives back."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
