"""`{{convert}}`: a measurement, followed by the same in other units."""

import math
import re
from typing import NamedTuple

from sensemill.tasks.wikitext.marks import HOLE
from sensemill.tasks.wikitext.numbers import format_number
from sensemill.tasks.wikitext.patterns import Arguments, positional
from sensemill.tasks.wikitext.site import Site

_VALUE = re.compile(
    r"([-−+]?)(?:([0-9][0-9,]{0,24})?(?:\.([0-9]{1,15}))?|(?:([0-9]{1,9})\+)?([0-9]{1,4})/([1-9][0-9]{0,3}))"
)
_PRECISION = re.compile(r"-?[0-9]")
_SCALED = re.compile(r"e(3|6|9|12)(.+)")
_SCALES = {"3": "thousand", "6": "million", "9": "billion", "12": "trillion"}
_RANGES = {
    "-": "–", "–": "–", "to": " to ", "to(-)": " to ", "and": " and ", "and(-)": " and ", "or": " or ",
    "by": " by ", "x": " × ", "×": " × ", "+/-": " ± ", "±": " ± ", ",": ", ",
}  # fmt: skip
_JOINS = {"or": "{} or {}", "sqbr": "{} [{}]", "comma": "{}, {}", "semicolon": "{}; {}", "br": "{} {}"}
# Halves, and logarithms of round numbers, may come out a hair too low.
_NUDGE = 1e-12


class Unit(NamedTuple):
    symbol: str
    singular: str
    plural: str
    quantity: str
    size: float
    """In the SI unit of its quantity."""
    default: str
    """What it is converted to where the page does not say."""
    zero: float = 0.0


class Value(NamedTuple):
    text: str
    amount: float
    decimals: int
    """Negative where a whole number ends in zeros."""


def convert(site: Site, arguments: Arguments) -> str | None:
    parts = positional(arguments)[:20]
    values, joins = _take_values(parts, site)
    if not values or not parts:
        return None
    code = parts.pop(0)
    if not (unit := _unit(code, site)):
        return f"{_joined([value.text for value in values], joins)} {code} {HOLE}"
    style = arguments.get("abbr", "on" if unit.quantity == "temperature" else "out")
    flipped = "flip" in (arguments.get("order"), arguments.get("disp"))
    short = [style in ("on", "in"), style in ("on", "out")]
    short_given, short_result = reversed(short) if flipped else short
    given = _with_unit(_joined([value.text for value in values], joins), unit, short_given, arguments)
    # A second, smaller unit, as in 6 ft 2 in.
    if len(parts) > 1 and (rest := _value(parts[0], site)) and (small := _unit(parts[1], site)):
        given += " " + _with_unit(rest.text, small, short_given, arguments)
        values = [
            rest._replace(
                amount=values[0].amount * unit.size / small.size + rest.amount,
                decimals=max(rest.decimals, 0) + 1,
            )
        ]
        joins, unit, parts = [], small._replace(default=unit.default), parts[2:]
    codes = parts.pop(0) if parts and not _PRECISION.fullmatch(parts[0]) else unit.default
    precision = int(parts[0]) if parts and _PRECISION.fullmatch(parts[0]) else None
    results = []
    for code in codes.replace("+", " ").split():
        if code == "ftin" and unit.quantity == "length" and not joins:
            feet, inches = divmod(round(values[0].amount * unit.size / 0.0254), 12)
            results.append(f"{feet} ft {inches} in")
        elif (target := _unit(code, site)) and target.quantity == unit.quantity:
            numbers = _joined(_converted(values, unit, target, precision, arguments, site), joins)
            bare = arguments.get("disp") in ("number", "output number only")
            results.append(numbers if bare else _with_unit(numbers, target, short_result, arguments))
        else:
            results.append(HOLE)
    return _arranged(given, results, flipped, arguments.get("disp", ""))


def _arranged(given: str, results: list[str], flipped: bool, display: str) -> str:
    if display in ("out", "output only", "number", "output number only"):
        return "; ".join(results)
    first, *others = [*results[:1], given, *results[1:]] if flipped else [given, *results]
    return _JOINS.get(display, "{} ({})").format(first, "; ".join(others))


def _take_values(parts: list[str], site: Site) -> tuple[list[Value], list[str]]:
    """Take a value, or a range of them, from the front of the list."""
    if parts and (span := re.fullmatch(r"([\d.,]++)([-–])([\d.,]++)", parts[0])):
        parts[:1] = span.groups()
    values: list[Value] = []
    joins: list[str] = []
    while parts and (value := _value(parts.pop(0), site)):
        values.append(value)
        if not parts or parts[0] not in _RANGES:
            return values, joins
        joins.append(_RANGES[parts.pop(0)])
    return [], []


def _value(text: str, site: Site) -> Value | None:
    if not (number := _VALUE.fullmatch(text)) or not text[-1:].isdigit():
        return None
    sign, whole, decimals, before_fraction, above, below = number.groups("")
    direction, sign = (-1, "−") if sign in ("-", "−") else (1, sign)
    if below:
        amount = int(before_fraction or 0) + int(above) / int(below)
        shown = f"{sign}{before_fraction} {above}⁄{below}".strip()
        return Value(shown, direction * amount, max(math.ceil(math.log10(int(below))), 1))
    whole = whole.replace(",", "") or "0"
    digits = f"{whole}.{decimals}" if decimals else whole
    places = len(decimals) or len(whole.rstrip("0") or "0") - len(whole)
    return Value(sign + format_number(digits, site), direction * float(digits), places)


def _unit(code: str, site: Site) -> Unit | None:
    facts = site.facts
    code = facts["unit_aliases"].get(code, code)
    scaled = _SCALED.fullmatch(code)
    code = scaled[2] if scaled else code
    if not (row := facts["units"].get(facts["unit_aliases"].get(code, code))):
        return None
    unit = Unit(*row)
    if not scaled:
        return unit
    scale, name = _SCALES[scaled[1]], f"{_SCALES[scaled[1]]} {unit.plural}"
    size = unit.size * 10 ** int(scaled[1])
    return unit._replace(
        symbol=f"{scale} {unit.symbol or unit.plural}", singular=name, plural=name, size=size
    )


def _converted(
    values: list[Value], unit: Unit, target: Unit, precision: int | None, arguments: Arguments, site: Site
) -> list[str]:
    amounts = [(value.amount + unit.zero) * unit.size / target.size - target.zero for value in values]
    figures = arguments.get("sigfig", "")
    if precision is None and _PRECISION.fullmatch(figures):
        precision = max(int(figures) - 1 - _magnitude(amount) for amount in amounts)
    elif precision is None:
        pairs = zip(values, amounts, strict=True)
        precision = max(_usual_precision(value, amount, unit, target) for value, amount in pairs)
    return [format_number(_rounded(amount, precision), site) for amount in amounts]


def _rounded(amount: float, precision: int) -> str:
    """Halves round away from zero."""
    return f"{round(amount * (1 + _NUDGE), precision) + 0.0:.{max(precision, 0)}f}"


def _usual_precision(value: Value, amount: float, unit: Unit, target: Unit) -> int:
    """About as exact as the given value, but at least two figures, or three of a temperature in kelvin."""
    if unit.quantity == "temperature":
        return max(value.decimals, 2 - _magnitude((value.amount + unit.zero) * unit.size))
    if not amount:
        return 0
    comparable = math.floor(value.decimals + math.log10(2 * target.size / unit.size) + _NUDGE)
    return max(comparable, 1 - _magnitude(amount))


def _magnitude(amount: float) -> int:
    return math.floor(math.log10(abs(amount)) + _NUDGE) if amount else 0


def _joined(numbers: list[str], joins: list[str]) -> str:
    return "".join(number + join for number, join in zip(numbers, [*joins, ""], strict=True))


def _with_unit(number: str, unit: Unit, short: bool, arguments: Arguments) -> str:
    if short and unit.symbol:
        return number + ("" if unit.symbol.startswith("/") else " ") + unit.symbol
    is_adjective = "on" in (arguments.get("adj"), arguments.get("sing"))
    name = unit.singular if is_adjective or number == "1" else unit.plural
    if arguments.get("sp") == "us":
        name = name.replace("metre", "meter").replace("litre", "liter")
    return f"{number} {name}".replace(" ", "-") if is_adjective else f"{number} {name}"
