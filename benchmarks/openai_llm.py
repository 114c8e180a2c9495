"""llm=openai against the ideal rate, on a loopback server that answers after 200 ms, 64 requests at a time."""

import asyncio
import json
import math
import multiprocessing
import os
import re
import socket
import tempfile
import time
from contextlib import suppress

from harness import Result, isolated, report
from prompts import llm_and_requests

DELAY, CONCURRENCY, SENTENCES = 0.2, 64, 3000
_BODY = json.dumps({"choices": [{"message": {"role": "assistant", "content": "[]"}, "finish_reason": "stop"}]})
_RESPONSE = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(_BODY)}\r\n\r\n{_BODY}".encode()


async def _answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while head := await reader.readuntil(b"\r\n\r\n"):
            await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            await asyncio.sleep(DELAY)
            writer.write(_RESPONSE)


def serve(listener: socket.socket) -> None:
    async def forever() -> None:
        await (await asyncio.start_server(_answer, sock=listener, backlog=256)).serve_forever()

    asyncio.run(forever())


def with_atebench(port: int) -> Result:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ATEBENCH_CACHE"] = cache
        settings = ["llm.model=stub", f"llm.base_url=http://127.0.0.1:{port}/v1", f"llm.concurrency={CONCURRENCY}"]
        llm, requests = llm_and_requests(SENTENCES, "llm=openai", *settings)
        started = time.perf_counter()
        answered = sum(reply.fresh for reply in llm.complete(requests))
        seconds = time.perf_counter() - started
    ideal = math.ceil(answered / CONCURRENCY) * DELAY
    return {"requests": answered, "seconds": seconds, "ideal_seconds": ideal, "share_of_ideal": ideal / seconds}


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        multiprocessing.Process(target=serve, args=[listener], daemon=True).start()
        result = isolated(with_atebench, listener.getsockname()[1])
    report("openai_llm", "Sentences of English equi, every reply written to the cache", {"atebench": result})
