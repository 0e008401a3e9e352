"""Many clients, each with a connection of its own. They cost little, as they share the server's cores."""

import asyncio
import random
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import urlsplit

from api import Api

CLIENTS = 50


def latencies(
    api: Api, routes: Mapping[str, str], pause: float, seconds: float
) -> dict[str, list[float]]:
    """Each client asks for a random route, and then waits for `pause` seconds on average."""
    found: dict[str, list[float]] = defaultdict(list)
    address = urlsplit(api.origin)
    cookies = "; ".join(f"{it.name}={it.value}" for it in api.cookies)
    headers = f"Host: {address.netloc}\r\nCookie: {cookies}\r\n\r\n"
    deadline = time.perf_counter() + seconds

    async def client(chance: random.Random) -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        while time.perf_counter() < deadline:
            await asyncio.sleep(chance.uniform(0, 2 * pause))
            name, started = chance.choice(list(routes)), time.perf_counter()
            writer.write(f"GET /api/v1{routes[name]} HTTP/1.1\r\n{headers}".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"content-length: (\d+)", head)
            assert length and head.startswith(b"HTTP/1.1 200"), (routes[name], head)
            await reader.readexactly(int(length[1]))
            found[name].append(time.perf_counter() - started)
        writer.close()

    async def everyone() -> None:
        await asyncio.gather(*(client(random.Random(seed)) for seed in range(CLIENTS)))

    asyncio.run(everyone())
    return found


def p95(times: list[float]) -> str:
    return f"{statistics.quantiles(times, n=20, method='inclusive')[-1] * 1000:.0f} ms"
