"""A lesson's text in pieces: words, $maths$ and {measures}. All else is shown as it is typed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from kernelviz.analysis.measures import Value
from kernelviz.analysis.typeset import typeset
from kernelviz.errors import InputError
from kernelviz.maths.notation import fixed

# As in Pandoc, so that "$5 or $6" is money: no space inside either end, and no digit after.
MATHS = r"(?<!\\)\$(?P<latex>[^\s$](?:[^$]*[^\s$])?)(?<!\\)\$(?!\d)"
NUMBER = r"\{(?P<measure>[A-Za-z][\w.]*)(?::(?P<decimals>\d))?\}(?P<unit>°?)"
TOKEN = re.compile(r"\\(?:text|math(?:rm|bf)|operatorname|begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|\S")
NOT_MATHS = re.compile(
    r"\\((?:re)?new\w+|[egx]?def|let|Declare\w+|href|url|style|class|\w*color\w*)(?![A-Za-z])"
)
LONGEST_FORMULA = 400  # characters
DEEPEST_FORMULA = 8  # braces within braces
USUAL_DECIMALS = 3
OPERATORS = tuple("·×+−/")  # after which a negative number needs brackets
ONE_LINE_FORMS = {  # of MathML's elements
    "mfrac": "{}/{}",
    "msqrt": "√{}",
    "mroot": "{}^(1/{})",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
}
SMALL_LETTERS = {
    "msub": dict(zip("0123456789ijmn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₘₙ", strict=True)),
    "msup": {"⊤": "ᵀ"},
}
SEPARATORS = {"mtr": ", ", "mtable": "; "}  # of a matrix's cells and rows


@dataclass(frozen=True)
class Symbol:
    """Something that the text names. Under the mouse it is defined, and its object lights up."""

    means: str
    colour: str = "ink"
    lights: str = ""
    numbers: tuple[str, ...] = ()  # the measures that take its colour


Symbols = tuple[tuple[str, Symbol], ...]  # each with its LaTeX, or the words that name it


@dataclass(frozen=True)
class Words:
    text: str
    symbol: Symbol | None = None


@dataclass(frozen=True)
class Maths:
    source: str
    latex: str  # with the nth of the symbols in the colour `marker(n)`
    symbols: tuple[Symbol, ...]


@dataclass(frozen=True)
class Number:
    measure: str
    decimals: int | None
    symbol: Symbol | None
    follows_operator: bool
    unit: str = ""  # which "undefined" does without

    def text(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        if value is not None and self.decimals is not None:
            value = round(value, self.decimals)  # or a rounding error would show as 4.4×10⁻¹⁶
        words = fixed(value, USUAL_DECIMALS if self.decimals is None else self.decimals)
        if self.decimals is None:
            words = re.sub(r"\.?0+$", "", words) if re.fullmatch(r"−?\d+\.\d+", words) else words
        if value is not None:
            words += self.unit
        return f"({words})" if self.follows_operator and words.startswith("−") else words


Piece = Words | Maths | Number


def marker(index: int) -> str:
    """A colour that stands for a symbol, so that its glyphs can be found once they are typeset."""
    return f"#{index + 1:06d}"


@lru_cache(maxsize=256)
def pieces(text: str, symbols: Symbols) -> tuple[Piece, ...]:
    terms = {name.casefold(): symbol for name, symbol in symbols if _is_term(name)}
    owners = {measure: symbol for _, symbol in symbols for measure in symbol.numbers}
    any_term = "|".join(map(re.escape, sorted(terms, key=len, reverse=True))) or "(?!)"
    found: list[Piece] = []
    position = 0
    for match in re.finditer(rf"{MATHS}|{NUMBER}|\b(?P<term>(?i:{any_term}))s?\b", text):
        found.append(_words(text[position : match.start()]))
        position = match.end()
        if match["latex"]:
            found.append(_marked(match["latex"], symbols))
        elif name := match["measure"]:
            decimals = int(match["decimals"]) if match["decimals"] else None
            follows_operator = text[: match.start()].rstrip().endswith(OPERATORS)
            found.append(Number(name, decimals, owners.get(name), follows_operator, match["unit"]))
        else:
            found.append(Words(match[0], terms.get(match["term"].casefold())))
    found.append(_words(text[position:]))
    return tuple(piece for piece in found if piece != Words(""))


def _words(text: str) -> Words:
    return Words(text.replace("\\$", "$"))


def _is_term(name: str) -> bool:
    return re.fullmatch(r"[^\W\d_]{3,}(?:[ -][^\W\d_]+)*", name) is not None


def _marked(source: str, symbols: Symbols) -> Maths:
    """The longest symbol wins, so that x_n is not taken for x."""
    spellings = [(TOKEN.findall(name), symbol) for name, symbol in symbols if not _is_term(name)]
    spellings.sort(key=lambda spelling: -len(spelling[0]))
    tokens = TOKEN.findall(source)
    parts: list[str] = []
    used: list[Symbol] = []
    while tokens:
        length = 1
        part = tokens[0]
        for spelling, symbol in spellings:
            if spelling and tokens[: len(spelling)] == spelling:
                length = len(spelling)
                part = rf"{{\color{{{marker(len(used))}}} {_joined(spelling)}}}"
                used.append(symbol)
                break
        parts.append(part)
        del tokens[:length]
    # The typesetter would read < and > as the markup of MathML.
    latex = _joined(parts).replace("<", r"\lt ").replace(">", r"\gt ")
    latex = latex.replace("(-", "({-}")  # or the minus would be spaced as if it subtracted
    return Maths(source, latex, tuple(used))


def _joined(tokens: list[str]) -> str:
    return "".join(f"{token} " if token[1:].isalpha() else token for token in tokens)


def spoken(text: str, values: Mapping[str, Value]) -> str:
    """As plain text, for screen readers and tables."""
    words = []
    for piece in pieces(text, ()):
        match piece:
            case Words():
                words.append(piece.text)
            case Maths():
                words.append(_in_one_line(piece.latex))
            case Number():
                words.append(piece.text(values.get(piece.measure)))
    return "".join(words)


@lru_cache(maxsize=256)
def _in_one_line(latex: str) -> str:
    from latex2mathml.converter import convert

    return _flattened(fromstring(convert(latex)))


def _flattened(mathml: Element) -> str:
    parts = [_flattened(child) for child in mathml]
    tag = mathml.tag.rpartition("}")[2]
    if tag == "mspace":
        return " "
    if (form := ONE_LINE_FORMS.get(tag)) is None:
        return (mathml.text or "") + SEPARATORS.get(tag, "").join(parts)
    small = SMALL_LETTERS.get(tag, {})
    if small and len(parts[0]) == 1 and set(parts[1]) <= small.keys():
        return parts[0] + "".join(small[letter] for letter in parts[1])
    return form.format(*(part if len(part) == 1 else f"({part})" for part in parts))


def listed(values: Mapping[str, Value]) -> str:
    return "; ".join(spoken(f"{name} = {{{name}}}", values) for name in values)


def require_typesettable(maths: Maths) -> None:
    from latex2mathml.converter import convert

    if len(maths.source) > LONGEST_FORMULA or _depth(maths.source) > DEEPEST_FORMULA:
        raise InputError("A formula is too long or too deeply nested: split it.")
    if command := NOT_MATHS.search(maths.source):
        raise InputError(f"A formula holds only maths, and {command[0]} is not.")
    try:
        unknown = re.search(r"\\(?!lt|gt)[A-Za-z]+", convert(maths.latex))
        typeset(maths.latex)
    except Exception:  # the typesetter's own errors have no common base
        raise InputError(f"${maths.source}$ cannot be typeset: check its braces.") from None
    if unknown:
        raise InputError(f"${maths.source}$ has the unknown command {unknown[0]}.")


def _depth(latex: str) -> int:
    deepest = depth = 0
    for token in TOKEN.findall(latex):
        depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
        deepest = max(deepest, depth)
    return deepest
