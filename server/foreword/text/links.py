"""Finding links in prose, which here means tags and wikilinks.

Each keeps the markup that opens it: `#project/halcyon`, `[[Reading list`.
"""

import regex

from foreword.text.markers import OPAQUE_MARKER

# Letters mixed with digits may be a colour or a key, and so may a value after a colon.
_TAG = r"""
    \# (?<= (?:^|\s) \# )                       # a `#` that begins a word,
    (?<! (?<!(?i:tags?)) : \s \# )              # not after a colon, except in `tags: #x`
    \p{L} [\p{L}\p{M}_]*+
    (?: [/-] (?: [\p{L}\p{M}_]++ | \d++ ) )*+   # further parts: `/halcyon`, `-2024`
    (?!\w)
"""
_WIKILINK = rf"\[\[[^\[\]|#\t\n{OPAQUE_MARKER}]{{1,200}}(?=\]\])"  # with no alias or anchor
_LINK = regex.compile(f"{_TAG}|{_WIKILINK}", regex.VERBOSE)


def links_in(prose: str) -> tuple[str, ...]:
    return tuple(_LINK.findall(prose)) if "#" in prose or "[[" in prose else ()
