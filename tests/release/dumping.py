"""What `storing` does, on PostgreSQL and Redis: python -m tests.release.dumping FILE.json.xz"""

import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import psycopg
import redis

from benchmarks import servers
from handrail import Agent
from tests.release import storing


def _dump_postgres(url):
    command = [servers.program("pg_dump"), "--inserts", "--no-owner", url]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    # Settings and psql's own commands differ from one version of PostgreSQL to the next.
    return "\n".join(line for line in lines if not line.startswith(("--", "\\", "SET ", "SELECT ")))


def _dump_redis(url):
    with redis.Redis.from_url(url) as client:
        readers = {
            b"string": lambda key: client.get(key).hex(),
            b"hash": lambda key: {f.decode(): v.hex() for f, v in client.hgetall(key).items()},
            b"zset": lambda key: [
                [name.decode(), score] for name, score in client.zrange(key, 0, -1, withscores=True)
            ],
        }
        keys = {k.decode(): [readers[client.type(k)](k), client.ttl(k)] for k in client.scan_iter()}
    return {"at": time.time(), "keys": keys}


def restore(url, dump):
    if url.startswith("postgresql"):
        with psycopg.connect(url) as connection:
            connection.execute(dump)
        return
    with redis.Redis.from_url(url) as client:
        for key, (value, life) in dump["keys"].items():
            # Redis lets things expire by the real clock, so the dump is brought up to now.
            later = time.time() - dump["at"] if ":by-expiry:" in key else 0
            if isinstance(value, str):
                client.set(key, bytes.fromhex(value))
            elif isinstance(value, dict):
                client.hset(key, mapping={f: bytes.fromhex(v) for f, v in value.items()})
            else:
                client.zadd(key, {name: score + later for name, score in value})
            if life > 0:
                client.expire(key, life)


def main(file):
    dumps, load = {}, Agent.load
    with servers.Postgres() as postgres, servers.Redis() as cache:
        for kind, server, dump in (
            ("postgres", postgres, _dump_postgres),
            ("redis", cache, _dump_redis),
        ):
            for name, key in storing.KEYS.items():
                url = server.fresh()
                there = partial(
                    lambda url, *given, **named: load(*given, **named | {"store": url}), url
                )
                with tempfile.TemporaryDirectory() as home, mock.patch.object(Agent, "load", there):
                    os.environ.update(HANDRAIL_HOME=home, HANDRAIL_KEY=key)
                    ledgers = storing._store(Path(home), name)
                dumps[f"{kind} {name}"] = {"ledgers": ledgers, "dump": dump(url)}
    with lzma.open(file, "xt") as packed:
        json.dump(dumps, packed)


if __name__ == "__main__":
    main(sys.argv[1])
