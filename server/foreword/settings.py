"""The writer's settings, and how values from a client are checked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

_RANGES = {"max_suggestions": (1, 50), "ghost_confidence": (0, 1), "neural_deadline_ms": (0, 60000)}


@dataclass(frozen=True)
class Settings:
    model: str = ""  # the bundled one
    max_suggestions: int = 5
    ghost_confidence: float = 0.5
    learn: bool = True
    learn_from: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    blocked_words: tuple[str, ...] = ()
    allowed_words: tuple[str, ...] = ()
    neural: bool = False
    neural_deadline_ms: int = 50

    def updated(self, values: object) -> tuple["Settings", list[str]]:
        """These settings with a client's values, and a message for each value that was refused."""
        if values is None or values == []:  # Lua cannot tell an empty table from an empty list
            return self, []
        if not isinstance(values, Mapping):
            return self, ['Settings must be an object, such as {"maxSuggestions": 5}.']
        changes: dict[str, Any] = {}
        problems = []
        for field in fields(self):
            key = re.sub("_(.)", lambda match: match[1].upper(), field.name)
            if (value := values.get(key)) is None:
                continue
            if expected := _expectation_missed(field.name, field.default, value):
                problems.append(f"The setting {key} must be {expected}. Correct it or remove it.")
            else:
                changes[field.name] = type(getattr(self, field.name))(value)
        return replace(self, **changes), problems


def _expectation_missed(name: str, default: Any, value: Any) -> str | None:
    if isinstance(default, bool):
        return None if isinstance(value, bool) else "true or false"
    if isinstance(default, str):
        return None if isinstance(value, str) and "\0" not in value else "a path"
    if isinstance(default, tuple):
        is_list = isinstance(value, list) or value == {}
        return None if is_list and all(isinstance(v, str) for v in value) else "a list of strings"
    low, high = _RANGES[name]
    if type(value) in (int, float) and low <= value <= high and type(default)(value) == value:
        return None
    return f"a {'whole ' * isinstance(default, int)}number from {low} to {high}"
