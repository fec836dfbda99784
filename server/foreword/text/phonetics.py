"""How a word sounds in English, roughly. The only module that knows jellyfish."""

import re

import jellyfish

# Silent letters and the like, which Metaphone mostly gets wrong. The first that matches wins.
_RESPELLINGS = {
    r"(?:(?<=en)|(?<=^[rtc])|(?<=^tr))ough|(?<=^l)augh": "uf",
    r"[ao]ugh": "o",
    r"(?<=[aeiou])gh|^[kgp](?=n)|^p(?=s)|^w(?=r)|^h(?=on[eo][sur]|our|eir)|(?<=^[rgw])h": "",
    r"(?<=m)[bn]$|b(?=t)|g(?=ns?$)|(?<=s)t(?=en|le)|(?<=ou)l(?=d)|(?<=a)l(?=[kf])|t(?=ch)|'": "",
    r"(?:(?<=^s)|(?<=^[tm]e)|(?<=psy))ch|ch(?=[rln]|em[io]|ara|ao|or[du])|ck": "k",
    r"ph": "f",
    r"cc(?=[eiy])|xc(?=[ei])|x(?<!^x)": "ks",
    r"s?c(?=[eiy])(?!ia|iou|ien)": "s",
    r"c+(?![hi])": "k",
    r"qu": "kw",
    r"dg(?=[eiy])": "j",
    r"t(?=ure)": "ch",
    r"(?<=[aeiou])ss?(?=ure)|^s(?=ure|ugar)": "sh",
}
_RESPELLING = re.compile("|".join(f"({pattern})" for pattern in _RESPELLINGS))
_REPLACEMENTS = ["", *_RESPELLINGS.values()]
_DOUBLED = re.compile(r"(.)(?=\1)")
_INITIALS = {
    **{"A": "aeiouh", "F": "fp", "H": "hw", "J": "jg", "K": "ckq", "N": "nkgp"},
    **{"R": "rw", "S": "scpz", "W": "wo", "X": "sc", "Y": "yue"},
}


def respelled(word: str) -> str:
    """As it might be spelled by ear: `phone` gives `fone`, and `knight` gives `nit`."""
    return undoubled(_RESPELLING.sub(lambda found: _REPLACEMENTS[found.lastindex or 0], word))


def undoubled(word: str) -> str:
    return _DOUBLED.sub("", word)


def sound_of(word: str) -> str:
    return sound_of_respelled(respelled(word))


def sound_of_respelled(word: str) -> str:
    """Its Metaphone code (Philips, 1990). A vowel that opens it is always `A`."""
    code = jellyfish.metaphone(word)
    return f"A{code[1:]}" if code.startswith(("E", "I", "O", "U")) else code


def initials_for(word: str) -> str:
    """Its first letter, then the others with which a word that starts with its sound is spelled."""
    others = _INITIALS.get(sound_of(word)[:1], "")
    return word[0] + others.replace(word[0], "")
