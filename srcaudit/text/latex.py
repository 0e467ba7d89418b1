"""LaTeX as the plain text that it prints, so that `$37.5\\%$` and `37.5%` are one number."""

import re
from collections.abc import Iterator

from srcaudit.runtime.patterns import pattern

Edit = tuple[int, int, str]
"""A range of a text, and what takes its place."""

_SYMBOLS = {
    name: symbol
    for symbol, *names in map(
        str.split,
        """± pm textpm; ∓ mp; × times texttimes; · cdot; ÷ div; ≈ approx simeq; ~ sim; ≤ le leq leqslant;
        ≥ ge geq geqslant; ≠ ne neq; < lt textless; > gt textgreater; ≪ ll; ≫ gg; ≲ lesssim; ≳ gtrsim; → to rightarrow;
        ← leftarrow; ∞ infty; ∈ in; ∝ propto; ⊙ odot; ° degree textdegree; % percent; ‰ permil; € euro texteuro;
        £ pounds textsterling; $ textdollar; § S; … ldots dots; α alpha; β beta; γ gamma; δ delta; ε epsilon varepsilon;
        ζ zeta; η eta; θ theta; κ kappa; λ lambda; μ mu micro textmu upmu; ν nu; ξ xi; π pi; ρ rho; σ sigma; τ tau;
        φ phi varphi; χ chi; ψ psi; ω omega; Γ Gamma; Δ Delta; Θ Theta; Λ Lambda; Σ Sigma; Φ Phi;
        Ω Omega""".split(";"),
    )
    for name in names
}
_STYLES = (
    r"emph|text(?:bf|it|rm|tt|sc|sf|normal)?|math(?:rm|bf|it|sf|cal)|bm|boldsymbol|underline|mbox|num|SI|qty|si|unit"
)
_STYLED = pattern(rf"(?:\\(?:{_STYLES})\{{|\{{\\(?:rm|bf|it|em|tt|sc) )((?:[^{{}}]|\{{[^{{}}]*\}}){{0,500}}+)\}}")
_UNIT_ARGUMENT = pattern(r"\{[^{}]{1,40}\}")
# A dollar sign opens mathematics only before a non-space, and closes it only after one and before no digit.
_MATH = pattern(
    r"(?<![\\$])(?:(\$\$)(?=[^$]{0,600}[\\=^])((?:[^$\x1e\\]|\\[\s\S]){1,600}+)\$\$"
    r"|(\$)((?:[^\s$\\]|\\.)(?:[^$\n\x1e\\]|\\.){0,300}+)\$(?!\$))"
)
_NOTATION = pattern(r"\\[A-Za-z%,]|\^|(?<![A-Za-z]{3})_[\w{]")
_PROSE = pattern(r"[A-Za-z]{3}|[^\x00-\x7f]|^[^\w(+<>=-]|[^\w)%<>=+-]$")
_BRACKETED = pattern(r"\\\(.{1,300}?\\\)")
_COMMAND = pattern(
    r"\\(?P<escaped>[%$&#])|\{(?P<mark>[,.])\}|(?P<degree>\^\\circ|\^\{\\circ\})|(?<!\\)\\(?P<space>[,;:! ])"
    r"|\\(?P<name>[A-Za-z]+)(?:\{\}|(?<=mu) (?=[a-zA-Z]\b|\\))?|(?P<tie>(?<=[\w.$}])~(?=[A-Za-z$\\])"
    r"|(?<=[a-z.])~(?=\d))"
    r"|(?<=\d)(?P<dash>--)(?=\d)|_\{(?P<index>\w{1,8})\}"
)
_IN_A_PATH = pattern(r"(?:[A-Za-z]:|\\[\w.-]{2,}\\[\w.-]+|^[\w.-]{3,})$")
_GROUP = pattern(r"(?<=\d)\\[,; ]\d{3}(?!\d)")


def _is_formula(inside: str, following: str) -> bool:
    if inside[-1].isspace():
        return False
    if "\\" in inside or "^" in inside or "_" in inside:
        return bool(_NOTATION.search(inside)) and not (following.isdigit() and inside[0].isdigit())
    return not _PROSE.search(inside) and (not following.isalnum() or inside in "<>=+-")


def _math(text: str) -> Iterator[re.Match[str]]:
    """The formulas between dollar signs. Two prices, or two shell variables, are none."""
    at = 0
    while (at := text.find("$", at)) >= 0:
        if not (match := _MATH.match(text, at)):
            at += 1
            continue
        inside, following = match[4], text[match.end() : match.end() + 1]
        if match[1] or _is_formula(inside, following):
            yield match
            at = match.end()
        else:
            at = match.start() + 1


def may_hold_latex(text: str) -> bool:
    """A quick test that lets plain text pass."""
    return "\\" in text or ("{" in text and "{,}" in text) or (text.count("$") > 1 and any(_math(text)))


def _plain(text: str, match: re.Match[str], typeset: bool) -> str | None:
    """What a command prints, or None to leave it. `typeset` says that the text is LaTeX beyond doubt."""
    if name := match["name"]:
        word = text[max(match.start() - 40, 0) : match.start()].rpartition(" ")[2]
        return _SYMBOLS.get(name) if "$" in word or not (_IN_A_PATH.search(word) and not word[-1].isdigit()) else None
    if match["space"]:
        if _GROUP.match(text, match.start()):
            return "\u202f"
        return "" if match["space"] == "!" else " "
    if match["tie"] or match["dash"]:
        return (" " if match["tie"] else "-") if typeset else None
    return "°" if match["degree"] else f"_{match['index']}" if match["index"] else match["escaped"] or match["mark"]


def latex_edits(text: str) -> list[Edit]:
    """The edits that take out delimiters and styles, and turn commands into their symbols."""
    edits: list[Edit] = []
    for match in _math(text) if "$" in text else ():
        width = len(match[1] or match[3])
        edits += [(match.start(), match.start() + width, ""), (match.end() - width, match.end(), "")]
    for match in _BRACKETED.finditer(text) if "\\(" in text else ():
        edits += [(match.start(), match.start() + 2, ""), (match.end() - 2, match.end(), "")]
    at = 0
    while styled := _STYLED.search(text, at):
        at = styled.start(1)
        edits += [(styled.start(), at, ""), (styled.end(1), styled.end(), "")]
        if styled[0].startswith(("\\SI", "\\qty")) and (unit := _UNIT_ARGUMENT.match(text, styled.end())):
            edits += [(unit.start(), unit.start() + 1, " "), (unit.end() - 1, unit.end(), "")]
    typeset = bool(edits) or "\\%" in text
    return edits + [
        (*match.span(), new) for match in _COMMAND.finditer(text) if (new := _plain(text, match, typeset)) is not None
    ]
