"""Reads a Bloomery filter by docs/file-format.md. Needs Debian's python3-xxhash and python3-crc32c."""
import hmac
import struct
from typing import NamedTuple

import xxhash
from crc32c import crc32c

BLOOM, GROWING, COUNTING, CUCKOO, WINDOW, STATIC = range(1, 7)
LINES, CLASSIC, COUNTERS, BUCKETS, TWO_WORDS, SHARDS, SLOTS = range(1, 8)

G = 0x9E3779B97F4A7C15
MASK = 2**64 - 1

PATTERNS = [(1, 25), (2, 11), (2, 46), (3, 15), (4, 37), (4, 42), (5, 17), (5, 19),
            (6, 19), (7, 36), (7, 42), (8, 41), (9, 34), (10, 24), (13, 43), (16, 37)]

SPACES = "".join(map(chr, [*range(0x9, 0xE), *range(0x1C, 0x21), 0xA0, 0x1680, *range(0x2000, 0x200B),
                           0x2028, 0x2029, 0x202F, 0x205F, 0x3000]))


def require(condition, cause):
    if not condition:
        raise ValueError(cause)


def scale(x, range_):
    return (x >> 1) * range_ >> 63


def remix(x, n):
    x = (x + n * G) & MASK
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


def ignore_case(text):
    """By Python's own Unicode tables, so letters that are newer than Unicode 13 fold here and not in Bloomery."""
    return "".join((c.upper() if len(c.upper()) == 1 else c).lower()[0] for c in text)


def encode(base, key):
    """A composite key is a list of (base, value), where a base of "null" has no value."""
    if base.startswith("composite:"):
        values = [(field[0], encode(field, value)) for field, value in key]
        return b"".join(letter.encode() + struct.pack("<I", len(value)) + value for letter, value in values)
    return {
        "string": lambda: key.encode("utf-8", "replace"),
        "long": lambda: struct.pack("<q", key),
        "bytes": lambda: key,
        "uuid": lambda: key.bytes,
        "null": lambda: b"",
    }[base]()


class Segment(NamedTuple):
    layout: int
    parameter: int
    size: int
    capacity: int
    count: int
    end: int
    data: bytes = b""

    def words(self):
        if self.layout == SHARDS:
            return max(8, self.size)
        if self.layout == SLOTS:
            return 8 * -(-(self.size * self.parameter + 64) // 512)
        if self.layout == BUCKETS:
            return 8 * -(-(4 * self.size * self.parameter + 64) // 512)
        return self.size if self.layout == COUNTERS else 8 * self.size

    def number(self, first_bit, bits=1):
        piece = self.data[first_bit // 8:first_bit // 8 + 9]
        return int.from_bytes(piece, "little") >> first_bit % 8 & 2**bits - 1

    def positions(self, h):
        if self.layout == TWO_WORDS:
            x = h ^ h >> 28 ^ h >> 56
            first = (x >> 28) * self.size >> 33
            for word, mask in (first, x >> 2 & 1023), (first ^ 4 + (x & 3), x >> 12 & 1023):
                yield from (64 * word + (mask + bit) % 64 for bit in (0, *PATTERNS[mask // 64]))
            return
        sections = 1
        while self.size > 4096 * sections:
            sections *= 2
        section_lines = self.size // sections
        first_line = scale(h, sections) * section_lines
        for n in range(self.parameter):
            if self.layout == CLASSIC:
                slice_ = 512 * section_lines // self.parameter
                yield 512 * first_line + n * slice_ + scale(remix(h, n + 1), slice_)
            else:
                source = remix(h, n) if n else h
                line = first_line + scale(source, section_lines) if n else scale(h, self.size)
                pattern = source * G & MASK
                for word in range(8):
                    yield 512 * line + 64 * word + (pattern >> 58 - 6 * word & 63)

    def slot(self, index):
        return self.number(index * self.parameter, self.parameter)

    def holds(self, h):
        if self.layout != BUCKETS:
            return all(self.number(position) for position in self.positions(h))
        fingerprint = 1 + scale(h * G & MASK, 2**self.parameter - 1)
        first = scale(h, self.size)
        second = ((scale(remix(fingerprint, 1), self.size) | 1) + self.size - first) % self.size
        return any(self.slot(4 * bucket + i) == fingerprint for bucket in (first, second) for i in range(4))


class Filter:
    def __init__(self, file, key_type, secret=None, functions=None):
        """key_type is the id without any CHECK. functions gives the application's "map:NAME" steps."""
        require(file[:8] == b"\x89BLOOM\r\n" and len(file) >= 64, "not a filter")
        version, length, self.kind, id_length, count = struct.unpack_from("<IIHHI", file, 8)
        require(64 < length <= min(len(file), 65536), "header length")
        require(crc32c(file[:length - 4]) == int.from_bytes(file[length - 4:length], "little"), "header checksum")
        require(version in (1, 2) and BLOOM <= self.kind <= STATIC, "version or kind")
        self.seed, self.expected_keys, self.rate, self.cap, self.window = struct.unpack_from("<QQdQQ", file, 24)
        id_start = 64 + 40 * count
        require(length == -(-(id_start + id_length + 4) // 64) * 64, "header length")

        self.secret = secret
        self.functions = {"trim": lambda text: text.strip(SPACES), "ignore-case": ignore_case, **(functions or {})}
        self.base, *self.steps = key_type.split("/")
        if secret:
            key_type = key_type.replace("/hmac-sha256", "/hmac-sha256:" + hmac.digest(secret, b"\1", "sha256")[:8].hex())
        require(file[id_start:id_start + id_length] == key_type.encode(), "key type or secret")

        self.segments = []
        at = length
        for record in struct.iter_unpack("<IIQQQq", file[64:id_start]):
            segment = Segment(*record)
            require(LINES <= segment.layout <= SLOTS, "layout")
            self.segments.append(segment._replace(data=file[at:at + 8 * segment.words()]))
            at += 8 * segment.words()
        require(len(file) == at + 4, "file length")
        require(crc32c(file[length:at]) == int.from_bytes(file[at:], "little"), "body checksum")

    def hash(self, key):
        for step in reversed(self.steps):
            if step != "hmac-sha256":
                key = self.functions[step](key)
        encoded = encode(self.base, key)
        for _ in range(self.steps.count("hmac-sha256")):
            encoded = hmac.digest(self.secret, b"\0" + encoded, "sha256")
        return xxhash.xxh3_64_intdigest(encoded, self.seed)

    def might_contain(self, key, now_millis):
        h = self.hash(key)
        if self.kind == STATIC:
            return self.static_holds(h)
        asked = self.segments[:1] if self.kind == COUNTING else self.segments
        return any(s.holds(h) for s in asked if self.kind != WINDOW or now_millis < s.end + self.window)

    def static_holds(self, h):
        shards, slots = self.segments
        entry = 64 * scale(h, shards.size)
        seed, starts, first_block = shards.number(entry, 16), shards.number(entry + 16, 24), shards.number(entry + 40, 24)
        block = 2**shards.parameter
        x = remix(h, seed)
        first = first_block * block + ((x >> 32) * starts * block >> 32)
        second = (first + block) ^ x % block
        third = (first + 2 * block) ^ (x >> 16) % block
        fingerprint = (x * G & MASK) >> 64 - slots.parameter
        return slots.count > 0 and slots.slot(first) ^ slots.slot(second) ^ slots.slot(third) == fingerprint

    def counter(self, position):
        bits, counters = self.segments
        word, bit = divmod(position, 64)
        return bits.number(position) + sum(counters.number(64 * (3 * word + i) + bit) << i for i in range(3))
