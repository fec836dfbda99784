"""How an English word roughly sounds, so that `fone` can be corrected to `phone`.

This is the only module that imports jellyfish.
"""

import re

import jellyfish

# Silent letters and the like, which Metaphone mostly gets wrong. The first that matches wins.
_RESPELLINGS = {
    r"(?:(?<=en)|(?<=^[rtc])|(?<=^tr))ough|(?<=^l)augh": "uf",  # enough, rough, trough, laugh
    r"[ao]ugh": "o",  # caught, though
    # night, knee, psalm, write, honest, ghost
    r"(?<=[aeiou])gh|^[kgp](?=n)|^p(?=s)|^w(?=r)|^h(?=on[eo][sur]|our|eir)|(?<=^[rgw])h": "",
    # lamb, debt, sign, listen, could, walk, watch, don't
    r"(?<=m)[bn]$|b(?=t)|g(?=ns?$)|(?<=s)t(?=en|le)|(?<=ou)l(?=d)|(?<=a)l(?=[kf])|t(?=ch)|'": "",
    # school, technical, psyche, chrome, chemist, back
    r"(?:(?<=^s)|(?<=^[tm]e)|(?<=psy))ch|ch(?=[rln]|em[io]|ara|ao|or[du])|ck": "k",
    r"ph": "f",
    r"cc(?=[eiy])|xc(?=[ei])|x(?<!^x)": "ks",  # accept, excite, box
    r"s?c(?=[eiy])(?!ia|iou|ien)": "s",  # city, scene; but not social
    r"c+(?![hi])": "k",  # cat
    r"qu": "kw",
    r"dg(?=[eiy])": "j",  # edge
    r"t(?=ure)": "ch",  # nature
    r"(?<=[aeiou])ss?(?=ure)|^s(?=ure|ugar)": "sh",  # pressure, sure, sugar
}
_RESPELLING = re.compile("|".join(f"({pattern})" for pattern in _RESPELLINGS))
# Indexed by the number of the group that matched.
_REPLACEMENTS = ["", *_RESPELLINGS.values()]
# The first of two equal letters.
_DOUBLED = re.compile(r"(.)(?=\1)")
# For the first letter of a Metaphone code, the letters with which such a word may begin.
_INITIALS = {
    **{"A": "aeiouh", "F": "fp", "H": "hw", "J": "jg", "K": "ckq", "N": "nkgp"},
    **{"R": "rw", "S": "scpz", "W": "wo", "X": "sc", "Y": "yue"},
}


def respelled(word: str) -> str:
    """Return a word as it might be spelled by ear: `phone` gives `fone`, and `knight` `nit`."""
    return undoubled(_RESPELLING.sub(lambda found: _REPLACEMENTS[found.lastindex or 0], word))


def undoubled(word: str) -> str:
    """Return a word with each run of a letter reduced to one: `letter` gives `leter`."""
    return _DOUBLED.sub("", word)


def sound_of(word: str) -> str:
    """Return a code that is the same for words that sound alike."""
    return sound_of_respelled(respelled(word))


def sound_of_respelled(word: str) -> str:
    """Return the Metaphone code (Philips, 1990), with `A` for any vowel that opens it."""
    code = jellyfish.metaphone(word)
    return f"A{code[1:]}" if code.startswith(("E", "I", "O", "U")) else code


def initials_for(word: str) -> str:
    """Return a word's first letter, then others that can spell its sound: `fp` for `fone`."""
    others = _INITIALS.get(sound_of(word)[:1], "")
    return word[0] + others.replace(word[0], "")
