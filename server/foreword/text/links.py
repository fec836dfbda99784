"""The tags and wikilinks in prose. Each keeps its sign: `#project/halcyon`, `[[Reading list`."""

import regex

# Letters mixed with digits may be a colour or a key, and so may a value after a colon.
_NAME = regex.compile(
    r"#(?<=(?:^|\s)#)(?<!(?<!(?i:tags?)):\s#)"
    r"\p{L}[\p{L}\p{M}_]*+(?:[/-](?:[\p{L}\p{M}_]++|\d++))*+(?!\w)"
    r"|\[\[[^\[\]|#\t\n\ufffc]{1,200}(?=\]\])"
)


def links_in(prose: str) -> tuple[str, ...]:
    return tuple(_NAME.findall(prose)) if "#" in prose or "[[" in prose else ()
