"""Finding the links in prose: tags such as `#project/halcyon`, and wikilinks.

A link is returned as far as one types it before the editor closes it, so `[[Reading list]]` gives
`[[Reading list`. The opening markup is kept because it tells the two kinds apart.
"""

import regex

from foreword.text.markers import OPAQUE_MARKER

# `#a1b2c3` and `color: #fff` are not tags, since they may be colours or passwords.
_TAG = r"""
    \# (?<= (?:^|\s) \# )                       # a `#` that begins a word,
    (?<! (?<!(?i:tags?)) : \s \# )              # not after a colon, except in `tags: #x`
    \p{L} [\p{L}\p{M}_]*+
    (?: [/-] (?: [\p{L}\p{M}_]++ | \d++ ) )*+   # further parts: `/halcyon`, `-2024`
    (?!\w)
"""
# A title alone: with no alias, no anchor, and no marker where code or a secret was left out.
_WIKILINK = rf"\[\[[^\[\]|#\t\n{OPAQUE_MARKER}]{{1,200}}(?=\]\])"
_LINK = regex.compile(f"{_TAG}|{_WIKILINK}", regex.VERBOSE)


def links_in(prose: str) -> tuple[str, ...]:
    return tuple(_LINK.findall(prose)) if "#" in prose or "[[" in prose else ()
