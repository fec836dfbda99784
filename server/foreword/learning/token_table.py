"""Numbering the tokens of the writer's text, independently of any model."""

from collections.abc import Sequence

import numpy as np

from foreword.model.ids import MOST_TOKENS, NO_IDS, START_ID, UNKNOWN_ID, TableIds
from foreword.text.secrets.seed_phrases import SeedRoles, seed_roles
from foreword.text.tokens import HEADING, SPECIAL_TOKENS


class TokenTable:
    """A growing list of tokens: first the special ones, and then words as they are met."""

    def __init__(self) -> None:
        self.tokens = list(SPECIAL_TOKENS)
        self._ids = {token: index for index, token in enumerate(SPECIAL_TOKENS)} | {
            HEADING: START_ID
        }
        self._seed_roles = seed_roles(SPECIAL_TOKENS)

    def __len__(self) -> int:
        return len(self.tokens)

    def find(self, token: str) -> int | None:
        return self._ids.get(token)

    def ids_of(self, tokens: Sequence[str]) -> TableIds:
        """Return the ids of some tokens, adding those that are new."""
        if not tokens:
            return NO_IDS
        ids = list(map(self._ids.get, tokens))
        if None in ids:
            for position, token in enumerate(tokens):
                if ids[position] is None:
                    ids[position] = self._add(token)
        return np.array(ids, np.int32)

    @property
    def seed_roles(self) -> SeedRoles:
        """For each id, whether its token could be part of a wallet's seed phrase."""
        if new := self.tokens[len(self._seed_roles) :]:
            self._seed_roles = np.append(self._seed_roles, seed_roles(new))
        return self._seed_roles

    def _add(self, token: str) -> int:
        if token not in self._ids and len(self.tokens) < MOST_TOKENS:
            self._ids[token] = len(self.tokens)
            self.tokens.append(token)
        return self._ids.get(token, UNKNOWN_ID)
