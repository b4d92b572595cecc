"""Checks filter_file.py, and so docs/file-format.md, against the golden files. Golden.java says how they were made."""
import json
import uuid
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path

from filter_file import BLOOM, COUNTING, CUCKOO, GROWING, STATIC, Filter

GOLDEN = Path(__file__).parent.parent / "resources" / "golden"
KEYS, PROBES = 1000, 3000
START = int(datetime(2200, 1, 1, tzinfo=timezone.utc).timestamp()) * 1000


def text(i):
    return ["", "key-", "clé-", "鍵🔑-"][i % 4] * (i % 7) + str(i)


def digits(i):
    return str(i).encode()


def uuid_key(i):
    return uuid.UUID(int=i << 64 | 7 * i + 1)


SERIES = {
    "long": ("long", int),
    "string": ("string", text),
    "bytes": ("bytes", digits),
    "uuid": ("uuid", uuid_key),
    "folded": ("string/trim/ignore-case", lambda i: f"\u00a0 CLÉ-{i}\t"),
    "mapped": ("long/map:int", lambda i: -i),
    "composite": ("composite:all-fields", lambda i: [
        ("long", i), ("string", text(i)), ("bytes", digits(i)), ("uuid", uuid_key(i)), ("null", None)]),
    "keyed": ("string/hmac-sha256", text),
}


def check_content(name, stored, key):
    """The file has what the keys imply, and nothing else."""
    first = stored.segments[0]
    if stored.kind in (BLOOM, COUNTING):
        puts = [*range(KEYS), *(i for i in range(11) for _ in range(i) if name == "counting-repeats")]
        counts = Counter(position for i in puts for position in first.positions(stored.hash(key(i))))
        assert sum(1 << position for position in counts) == int.from_bytes(first.data, "little"), "bits"
        if stored.kind == COUNTING:
            assert all(stored.counter(p) == min(8, counts[p]) for p in range(512 * first.size)), "counters"
    elif stored.kind == CUCKOO:
        assert sum(first.slot(i) != 0 for i in range(4 * first.size)) == first.count == KEYS, "slots in use"
    elif stored.kind == STATIC:
        more = 2_000_000 if name == "static-shards" else 0
        assert stored.segments[1].count == stored.expected_keys == KEYS + more, "count"
        assert first.size == (2 if more else 1), "shards"
    else:
        assert all(stage.count <= stage.capacity for stage in stored.segments), "counts"
        assert 0.99 * KEYS <= sum(stage.count for stage in stored.segments) <= KEYS, "counts"
        assert stored.kind != GROWING or first.capacity == stored.expected_keys, "first capacity"
    if name == "window-slices":
        assert all(stored.might_contain(i, START + 50 * i + 60_000) for i in range(KEYS)), "found for the window"
        assert sum(stored.might_contain(i, START + 50 * i + 75_000) for i in range(KEYS)) <= KEYS / 100, "forgotten"


def main():
    rows = [line.split("\t") for line in (GOLDEN / "answers.tsv").read_text().splitlines()]
    assert {row[0] for row in rows} == {file.stem for file in GOLDEN.glob("*.bloom")}
    for name, series, false_positives in rows:
        key_type, key = SERIES[series]
        stored = Filter((GOLDEN / f"{name}.bloom").read_bytes(), key_type, b"sixteen byte key", {"map:int": int})
        found = [i for i in range(PROBES) if stored.might_contain(key(i), START)]
        assert found == [*range(KEYS), *json.loads(false_positives)], f"the answers of {name}"
        check_content(name, stored, key)
        print("ok", name)
    print(len(rows), "files agree")


if __name__ == "__main__":
    main()
