"""Citations of court decisions, whose year, court and number name one case only when taken together."""

import re
from collections.abc import Iterator

from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import Code, Item

_YEAR = r"(?:1[89]|20)\d\d"
_SERIES = r"(?:[A-Z][A-Za-z]{0,7}\.?(?:[A-Z]\.)* ){1,3}"
_PROVINCES = "ON|BC|AB|QC|NS|NB|MB|SK|NL|PE|YK|NT|NU"
_STATES = "AR|CO|COA|IL|ME|MT|ND|NM|OK|PA|SD|UT|VT|WI|WY"
_COURTS = (
    rf"WL|(?:[A-Z][A-Za-z.]{{1,6}} ){{1,3}}LEXIS|CanLII|SCC|CSC|FCA?|TCC|INSC|HCA"
    rf"|(?:UK|EW|NZ|SG|NSW)[A-Z]{{2,3}}(?: Civ| Crim)?"
    rf"|(?:{_PROVINCES})(?:CA|SC|QB|KB|CJ|PC|CS|CQ)|(?:{_STATES})(?: App| Super)?(?: \(\d[a-z]{{1,2}}\))?"
)
_CITATION = pattern(
    rf"""(?<![A-Za-z\d])(?:
    \[{_YEAR}\][ ](?:\d{{1,2}}[ ])?(?=[A-Z]\.?[A-Z]|All|Ch|Fam|Lloyd|Cr)(?-x:{_SERIES})\d{{1,5}}
    |\({_YEAR}\)[ ]\d{{1,3}}[ ](?=[A-Z]\.?[A-Z]|Cr)(?-x:{_SERIES})\d{{1,5}}
    |{_YEAR}[ ](?-x:{_COURTS})[ ]\d{{1,8}}
    |{_YEAR}-(?:Ohio|NM[A-Z]{{2}})-\d{{1,5}}
    |(?<=No\.[ ])\d\d-\d{{3,5}}(?!-)
    |ECLI:[A-Z]{{2}}:[A-Z\d]{{1,7}}:{_YEAR}:[A-Z\d]+(?:\.[A-Z\d]+)*
    |(?:[IVX]{{1,4}}a?|\d{{1,2}})[ ](?:ZR|ZB|StR|Bv[A-Z]|AZR|ABR)[ ]\d{{1,4}}/\d\d
    |(?:{_YEAR}|\d\d)[ ]?(?:[다도두누므마모후허나노추]|헌[가-아]|[가고구][합단소정])
        [ ]?\d{{2,7}}(?![ ]?[년월일명개건원])
    |[(〔\[]{_YEAR}[)〕\]][\u4e00-\u9fff][\u4e00-\u9fff\d]{{1,16}}?\d号
    |(?:平成|令和|昭和)(?:\d{{1,2}}|元)年?[ ]?\([\u3040-\u9fff]{{1,3}}\)[ ]?第?\d{{1,6}}号?
    )(?![A-Za-z\d%]|[.,]\d)""",
    re.VERBOSE,
)
_HINT = pattern(
    r"[0-9RN](?:(?<=(?:1[89]|20)\d\d)(?:[\])]? (?:\d{1,3} )?[A-Z][A-Za-z.]+ [A-Z\d(]|-[ON]|:[A-Z\d])"
    r"|(?<=\d)(?: Bv| Z| ?[^\x00-\u2fff])|(?<=R) \d+/|(?<=N)o\. \d)"
)


def find_citations(text: str, lower: str) -> Iterator[Item]:
    """Neutral citations (`[2019] UKSC 38`), database numbers (`2020 WL 4471902`), ECLIs and docket numbers."""
    for match in _CITATION.finditer(text) if _HINT.search(text) else ():
        yield Item("identifier", *match.span(), Code(lower[match.start() : match.end()], "citation"))
