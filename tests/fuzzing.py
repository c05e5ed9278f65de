"""Damaged copies of sound texts, the same ones for the same seed."""

import os
import random
import re

ROUNDS = int(os.environ.get("PATTERNMART_FUZZ_ROUNDS", "1"))
FIRST_SEED = int(os.environ.get("PATTERNMART_FUZZ_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + ROUNDS)

# A lone surrogate stands for a byte that is no UTF-8.
_SCRAPS = [
    *"\"'`\\/%$#&?=+-*.,;:|@^_~!()[]{}<> \t\0\x1b\x7f\x85\xa0\u2028\ufeff\u202e\udcff\udcc3",
    *"éßİǅ٣²９€£−😀",
    *r"""
        "" \" \\ \x \x00 \xff \x22 \u0000 \ud800 \n \N \. %00 %ff %C3 %2 %25 %0A %u20AC %ED%A0%80
        %% %s %t %z %Z %f %Y %j %{ ${ $1 {} [] null true NaN nan inf -Infinity :: ::1 [::1]:80
        fe80::1%eth0 999.1.1.1 1.2.3.4/8 :// http:// // .. eyJa.b.c token= T Z PM UTC +24:00 -16:00
        +0560 24:00 23:59:60 02-30 0 -0 00 -1 0.5 1,5 1.234 1e5 1e-400 1e400 1e99999999999999999999
        0x10 1_0 0001 1969 9999 32768 2147483648 9223372036854775808 0.0000000000000000001
    """.split(),  # noqa: SIM905
    "9" * 40,
    "9" * 5000,
]
_PIECE = re.compile(r"[A-Za-z]+|[0-9]+|.", re.DOTALL)


class Fuzzer(random.Random):
    def damaged(self, *samples):
        """One of the samples after a few edits, of which none adds a line end."""
        pieces = _PIECE.findall(self.choice(samples))
        for _ in range(self.choice((1, 1, 1, 2, 3, 6))):
            start = self.randint(0, len(pieces))
            end = start + self.choice((0, 1, 1, 1, 2, 5, 1000))
            pieces[start:end] = self._replacement(pieces[start:end], samples)
        return "".join(pieces)

    def _replacement(self, pieces, samples):
        match self.randrange(8):
            case 0:
                return []
            case 1:
                return pieces[:5] * self.choice((2, 3, 120))
            case 2:
                return self.sample(pieces, len(pieces))
            case 3:
                other = _PIECE.findall(self.choice(samples))
                return other[self.randint(0, len(other)) :][: self.randint(1, 9)]
            case 4:
                return [re.sub("[0-9]", lambda _: self.choice("0012369"), it) for it in pieces]
            case _:
                return [self.choice(_SCRAPS)]

    def swollen(self, *samples):
        """One of the samples with a few characters repeated to 100,000."""
        text = self.choice(samples)
        start = self.randrange(len(text))
        unit = self.choice((text[start : start + self.randint(1, 12)], self.choice(_SCRAPS)))
        return text[:start] + unit * (100_000 // len(unit)) + self.choice((text[start:], "x"))

    def damaged_value(self, value, *others):
        """A JSON value with one part, at any depth, damaged or swapped for one of the others."""
        if isinstance(value, dict) and value and self.random() < 0.95:
            key = self.choice(list(value))
            rest = {name: it for name, it in value.items() if name != key}
            if self.random() < 0.1:
                return self.choice((rest, rest | {self.damaged(key): value[key]}))
            return rest | {key: self.damaged_value(value[key], *others)}
        if isinstance(value, list) and value and self.random() < 0.8:
            return [*value[1:], self.damaged_value(self.choice(value), *others)]
        if isinstance(value, str) and self.random() < 0.7:
            return self.damaged(value)
        return self.choice(others)


def as_file(lines):
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
