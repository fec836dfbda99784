"""The writer's settings, and how values from a client are checked."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from foreword.errors import ForewordError

MOST_SUGGESTIONS = 50

_RANGES = {
    "max_suggestions": (1, MOST_SUGGESTIONS),
    "neural_deadline_ms": (0, 60000),
}

NEURAL_SIZES = ("small", "medium", "large")

_CHOICES = {"spelling": ("auto", "american", "british"), "neural_size": ("auto", *NEURAL_SIZES)}
_PRIVACY_SETTINGS = ("learn", "exclude")
_ALL_SETTINGS = "settings"  # in `invalid`, for a client that has sent no object at all
_NOTHING_LEARNED = "Nothing is learned until that is corrected."
_PATTERN = re.compile(
    r"""
    (?: \\.                     # an escaped character
      | \[ [!^]?+ . [^\]]* \]   # a class of characters that is closed
      | [^\\\[]                 # anything else
    )*+
    """,
    re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True)
class Settings:
    """The server's settings, which docs/using.md explains. Clients name them in camel case."""

    model: str | tuple[str, ...] = ""  # in which "" is the bundled one
    max_suggestions: int = 5
    ghost_confidence: float | str = "auto"
    short_completions: bool = False
    spelling: str = "auto"
    learn: bool = True
    learn_from: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    mail_addresses: tuple[str, ...] = ()
    blocked_words: tuple[str, ...] = ()
    allowed_words: tuple[str, ...] = ()
    phrases: tuple[tuple[str, str], ...] = ()  # abbreviations, each with its text
    neural: bool = False
    neural_size: str = "auto"  # the largest installed
    neural_deadline_ms: int = 50
    # This is not a setting. It names the privacy settings whose latest value was refused.
    invalid: frozenset[str] = frozenset()

    @property
    def models(self) -> tuple[str, ...]:
        return (self.model,) if isinstance(self.model, str) else self.model or ("",)

    @property
    def may_learn(self) -> bool:
        """Whether learning is on. It is off while a setting that guards privacy is invalid."""
        return self.learn and not self.invalid

    @classmethod
    def checked(cls, **values: object) -> "Settings":
        """Make settings from JSON values named in snake case. Raises ForewordError at a bad one."""
        defaults = cls()
        changes = {}
        for name, value in values.items():
            default = getattr(defaults, name)
            if value is not None:
                if expected := _expected_instead(name, default, value):
                    raise ForewordError(f"{name} must be {expected}.")
                changes[name] = _converted(default, value)
        return cls(**changes)

    def updated(self, values: object) -> tuple["Settings", list[str]]:
        """Return these settings with a client's values, and a message for each that was refused."""
        if values is None or values == []:  # Lua cannot tell an empty table from an empty list
            return self, []
        if not isinstance(values, Mapping):
            problem = 'Settings must be an object, such as {"maxSuggestions": 5}.'
            invalid = self.invalid | {_ALL_SETTINGS}
            return replace(self, invalid=invalid), [f"{problem} {_NOTHING_LEARNED}"]
        changes: dict[str, Any] = {}
        invalid = self.invalid - {_ALL_SETTINGS}
        problems = []
        for field in fields(self):
            key = re.sub("_(.)", lambda match: match[1].upper(), field.name)
            if field.name == "invalid" or (value := values.get(key)) is None:
                continue
            if not (expected := _expected_instead(field.name, field.default, value)):
                changes[field.name] = _converted(field.default, value)
                invalid -= {key}
            elif key in _PRIVACY_SETTINGS:
                problems.append(f"The setting {key} must be {expected}. {_NOTHING_LEARNED}")
                invalid |= {key}
            else:
                problems.append(f"The setting {key} must be {expected}. Correct it or remove it.")
        return replace(self, **changes, invalid=invalid), problems


def _converted(default: Any, value: Any) -> Any:
    if isinstance(value, Mapping):
        return tuple(value.items())
    if isinstance(value, list):
        return tuple(value)
    return value if isinstance(default, str) else type(default)(value)


def _expected_instead(name: str, default: Any, value: Any) -> str | None:
    """Check a setting's value. If it is invalid, describe what is expected, for a message."""
    if isinstance(default, bool):
        return None if isinstance(value, bool) else "true or false"
    if choices := _CHOICES.get(name):
        return None if value in choices else f"{', '.join(choices[:-1])} or {choices[-1]}"
    if name == "ghost_confidence":
        is_share = type(value) in (int, float) and 0 <= value <= 1
        return None if is_share or value == "auto" else "auto, or a number from 0 to 1"
    if name == "phrases":
        is_valid = isinstance(value, Mapping) and all(map(_is_text, [*value, *value.values()]))
        return None if is_valid or value == [] else 'texts by name, such as {"omw": "on my way"}'
    if name == "model":
        paths = value if isinstance(value, list) or value == {} else [value]
        is_valid = all(isinstance(path, str) and "\0" not in path for path in paths)
        return None if is_valid else "a path, or a list of paths"
    if isinstance(default, tuple):
        is_list = isinstance(value, list) or value == {}
        if not (is_list and all(isinstance(v, str) and "\0" not in v for v in value)):
            return "a list of strings"
        broken = [v for v in value if name == "exclude" and not _is_pattern(v)]
        if broken:
            return f"a list of patterns, and {broken[0]} has an open [ or a final \\"
        return None
    low, high = _RANGES[name]
    if type(value) in (int, float) and low <= value <= high and int(value) == value:
        return None
    return f"a whole number from {low} to {high}"


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


def _is_pattern(text: str) -> bool:
    """Tell whether a pattern is well formed. On Windows, a final backslash ends a folder's path."""
    return bool(_PATTERN.fullmatch(text.strip().replace(os.sep, "/")))
