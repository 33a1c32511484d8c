"""Write LLVM's text form: values, loops and arithmetic on scalars or short vectors.

Only the `contract` flag is ever set. Densities rely on infinities and NaN behaving.
"""

import math
import struct
from collections.abc import Callable, Sequence

from numpy.polynomial import Chebyshev, Polynomial

_ROUNDER = 1.5 * 2.0**52
_LOG_TWO_HIGH, _LOG_TWO_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Taylor's series for (exp(r) - 1) / r, economised: its last Chebyshev terms cost steps and add next to nothing.
_TAYLOR = Polynomial([1 / math.factorial(order) for order in range(1, 15)])
_EXP_SERIES = [1.0, *_TAYLOR.convert(kind=Chebyshev, domain=[-0.347, 0.347]).truncate(10).convert(kind=Polynomial).coef]
_MANTISSA = (1 << 52) - 1


def _bits(number: float) -> int:
    return int(struct.unpack("<Q", struct.pack("<d", number))[0])


class Writer:
    """The body of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.declarations: dict[str, None] = {}
        self._count = 0
        self._block = "entry"

    def name(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def value(self, instruction: str) -> str:
        name = "%" + self.name()
        self.lines.append(f"{name} = {instruction}")
        return name

    def address(self, base: str, offset: str | int, kind: str = "double") -> str:
        return self.value(f"getelementptr {kind}, ptr {base}, i64 {offset}")

    def load(self, kind: str, address: str) -> str:
        return self.value(f"load {kind}, ptr {address}, align 4")

    def store(self, kind: str, value: str, address: str) -> None:
        self.lines.append(f"store {kind} {value}, ptr {address}, align 8")

    def loop(
        self,
        start: str,
        stop: str,
        step: int,
        carried: Sequence[tuple[str, str]],
        body: Callable[[str, list[str]], list[str] | None],
    ) -> list[str]:
        """for (i = start; i < stop; i += step). `carried` gives the type and first value of each running value."""
        before, head, inside, after = self._block, self.name(), self.name(), self.name()
        kinds = [("i64", start), *carried]
        names = ["%" + self.name() for _ in kinds]
        self.lines += [f"br label %{head}", f"{head}:"]
        joins = len(self.lines)
        going = self.value(f"icmp slt i64 {names[0]}, {stop}")
        self.lines += [f"br i1 {going}, label %{inside}, label %{after}", f"{inside}:"]
        self._block = inside
        updated = body(names[0], names[1:]) or []
        updated = [self.value(f"add i64 {names[0]}, {step}"), *updated]
        self.lines[joins:joins] = [
            f"{name} = phi {kind} [{first}, %{before}], [{later}, %{self._block}]"
            for name, (kind, first), later in zip(names, kinds, updated, strict=True)
        ]
        self.lines += [f"br label %{head}", f"{after}:"]
        self._block = after
        return names[1:]


class Lanes:
    """Arithmetic on `width` doubles at once; a width of 1 is plain scalars."""

    def __init__(self, writer: Writer, width: int) -> None:
        self.writer = writer
        self.width = width
        self.real, self.whole, self.flag = (
            kind if width == 1 else f"<{width} x {kind}>" for kind in ("double", "i64", "i1")
        )

    def _literal(self, kind: str, text: str) -> str:
        return text if self.width == 1 else f"splat ({kind} {text})"

    def number(self, number: float) -> str:
        return self._literal("double", f"0x{_bits(number):016X}")

    def integer(self, number: int) -> str:
        return self._literal("i64", str(number))

    def spread(self, scalar: str, kind: str = "double") -> str:
        if self.width == 1:
            return scalar
        vector = f"<{self.width} x {kind}>"
        first = self.writer.value(f"insertelement {vector} poison, {kind} {scalar}, i32 0")
        return self.writer.value(
            f"shufflevector {vector} {first}, {vector} poison, <{self.width} x i32> zeroinitializer"
        )

    def split(self, vector: str) -> list[str]:
        if self.width == 1:
            return [vector]
        return [self.writer.value(f"extractelement {self.real} {vector}, i32 {lane}") for lane in range(self.width)]

    def join(self, scalars: Sequence[str]) -> str:
        if self.width == 1:
            return scalars[0]
        vector = "poison"
        for lane, scalar in enumerate(scalars):
            vector = self.writer.value(f"insertelement {self.real} {vector}, double {scalar}, i32 {lane}")
        return vector

    def across(self, instruction: str, vector: str) -> str:
        """Combine the lanes into one scalar, by halves."""
        width = self.width
        while width > 1:
            kind, width = f"<{width} x double>", width // 2
            low, high = (
                self.writer.value(
                    f"shufflevector {kind} {vector}, {kind} poison, <{width} x i32> "
                    f"<{', '.join(f'i32 {lane + offset}' for lane in range(width))}>"
                )
                for offset in (0, width)
            )
            vector = self.writer.value(f"{instruction} <{width} x double> {low}, {high}")
        return self.writer.value(f"extractelement <1 x double> {vector}, i32 0")

    def arithmetic(self, instruction: str, left: str, right: str) -> str:
        return self.writer.value(f"{instruction} contract {self.real} {left}, {right}")

    def add(self, left: str, right: str) -> str:
        return self.arithmetic("fadd", left, right)

    def subtract(self, left: str, right: str) -> str:
        return self.arithmetic("fsub", left, right)

    def multiply(self, left: str, right: str) -> str:
        return self.arithmetic("fmul", left, right)

    def compare(self, relation: str, left: str, right: str) -> str:
        return self.writer.value(f"fcmp {relation} {self.real} {left}, {right}")

    def choose(self, flag: str, chosen: str, otherwise: str) -> str:
        return self.writer.value(f"select {self.flag} {flag}, {self.real} {chosen}, {self.real} {otherwise}")

    def indicator(self, relation: str, left: str, right: str) -> str:
        return self.choose(self.compare(relation, left, right), self.number(1), self.number(0))

    def smaller(self, left: str, right: str) -> str:
        """The smaller of the two; `right` if either is NaN."""
        return self.choose(self.compare("olt", left, right), left, right)

    def larger(self, left: str, right: str) -> str:
        return self.choose(self.compare("ogt", left, right), left, right)

    def intrinsic(self, name: str, operand: str) -> str:
        full = f"@llvm.{name}.{'' if self.width == 1 else f'v{self.width}'}f64"
        self.writer.declarations[f"declare {self.real} {full}({self.real})"] = None
        return self.writer.value(f"call {self.real} {full}({self.real} {operand})")

    def on_bits(self, value: str, *steps: tuple[str, int]) -> str:
        """Integer operations on the bits of a double."""
        bits = self.writer.value(f"bitcast {self.real} {value} to {self.whole}")
        for instruction, number in steps:
            bits = self.writer.value(f"{instruction} {self.whole} {bits}, {self.integer(number)}")
        return self.writer.value(f"bitcast {self.whole} {bits} to {self.real}")

    def polynomial(self, x: str, coefficients: Sequence[float]) -> str:
        """Even and odd terms run as two chains, which halves the wait for each result."""
        squared = self.multiply(x, x)
        halves = []
        for part in (coefficients[0::2], coefficients[1::2]):
            result = self.number(part[-1])
            for coefficient in part[-2::-1]:
                result = self.add(self.multiply(result, squared), self.number(coefficient))
            halves.append(result)
        return self.add(self.multiply(halves[1], x), halves[0])

    def nearest(self, x: str) -> str:
        """The nearest whole number, without the rounding instructions that old processors lack."""
        rounded = self.subtract(self.add(x, self.number(_ROUNDER)), self.number(_ROUNDER))
        return self.choose(self.compare("olt", self.intrinsic("fabs", x), self.number(2.0**51)), rounded, x)

    def exp(self, x: str, never_positive: bool = False) -> str:
        """exp(x) = 2^k exp(r), with |r| at most log(2)/2. Results under 1e-307 are 0, and over 1e308 infinite."""
        x = self.larger(self.number(-709.0), x)
        if not never_positive:
            x = self.smaller(self.number(710.0), x)
        shifted = self.add(self.multiply(x, self.number(1 / math.log(2))), self.number(_ROUNDER + 1023))
        k = self.subtract(shifted, self.number(_ROUNDER + 1023))
        for part in (_LOG_TWO_HIGH, _LOG_TWO_LOW):
            x = self.subtract(x, self.multiply(k, self.number(part)))
        series = self.polynomial(x, _EXP_SERIES)
        return self.multiply(series, self.on_bits(shifted, ("shl", 52)))

    def exponent(self, x: str) -> str:
        """The power of two in a positive number."""
        return self.subtract(self.on_bits(x, ("lshr", 52), ("or", _bits(2.0**52))), self.number(2.0**52 + 1023))

    def mantissa(self, x: str) -> str:
        """What is left, from 1 up to 2."""
        return self.on_bits(x, ("and", _MANTISSA), ("or", _bits(1.0)))

    def log(self, x: str) -> str:
        """log(2^k m) = k log(2) + 2 atanh((m - 1) / (m + 1)), with m within a factor sqrt(2) of 1."""
        tiny = self.compare("olt", x, self.number(2.0**-1000))
        scaled = self.choose(tiny, self.multiply(x, self.number(2.0**100)), x)
        moved = self.on_bits(scaled, ("add", _bits(1.0) - _bits(math.sqrt(0.5))))
        k = self.subtract(self.exponent(moved), self.choose(tiny, self.number(100), self.number(0)))
        m = self.on_bits(moved, ("and", _MANTISSA), ("add", _bits(math.sqrt(0.5))))
        ratio = self.arithmetic("fdiv", self.subtract(m, self.number(1)), self.add(m, self.number(1)))
        series = self.polynomial(self.multiply(ratio, ratio), [2 / (2 * order + 1) for order in range(10)])
        result = self.add(self.multiply(k, self.number(math.log(2))), self.multiply(ratio, series))
        result = self.choose(self.compare("olt", x, self.number(math.inf)), result, x)
        edge = self.choose(self.compare("oeq", x, self.number(0)), self.number(-math.inf), self.number(math.nan))
        return self.choose(self.compare("ogt", x, self.number(0)), result, edge)
