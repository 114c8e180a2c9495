"""The processes of data-parallel training. Lightning would start them by running the whole command again."""

import multiprocessing
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from unittest.mock import patch

import torch

Result = TypeVar("Result")


class HelperFinished(Exception):
    """Ends a helper when training does, since all that follows is the first process's work."""


def _as_rank(work: Callable[[], Result], rank: int, devices: int, port: int, threads: int) -> Result:
    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    place = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "LOCAL_RANK": str(rank), "NODE_RANK": "0"}
    torch.set_num_threads(max(1, threads // devices))
    try:
        with patch.dict(os.environ, place, GLOO_SOCKET_IFNAME=loopback):
            return work()
    finally:
        torch.set_num_threads(threads)
        if torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()


def _help(work: Callable[[], object], *place: int) -> None:
    with suppress(HelperFinished):
        _as_rank(work, *place)


def on_devices(devices: int, work: Callable[[], Result], helpers_work: Callable[[], object]) -> Result:
    """Run `work` here, and `helpers_work` in a new process for each further device."""
    if devices == 1:
        return work()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        place = devices, probe.getsockname()[1], torch.get_num_threads()
    context = multiprocessing.get_context("spawn")
    helpers = [context.Process(target=_help, args=(helpers_work, rank, *place)) for rank in range(1, devices)]
    for helper in helpers:
        helper.start()
    try:
        return _as_rank(work, 0, *place)
    finally:
        for helper in helpers:
            helper.kill()
            helper.join()
