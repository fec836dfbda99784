"""The network at work: next-token probabilities, with an attention cache that edits rewind."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from foreword.background import usable_cores
from foreword.neural import store
from foreword.stage import Distribution

WINDOW = 1024  # tokens
_MOST_THREADS = 4


class Network:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(usable_cores(), _MOST_THREADS)
        # Threads spin between the operators of a step, but must sleep once it is done.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            str(folder / store.GRAPH), options, ["CPUExecutionProvider"]
        )
        self._embeddings = np.load(folder / store.EMBEDDINGS, "r")
        self.start_token: int = json.loads((folder / store.CONFIG).read_bytes())["bos_token_id"]
        self.size = len(self._embeddings)
        self._logits = np.zeros((1, 1, self.size), np.float32)
        self._binding = self._session.io_binding()
        as_value = onnxruntime.OrtValue.ortvalue_from_numpy
        self._binding.bind_ortvalue_output("logits", as_value(self._logits))
        # Each cache is bound as input and output both, so a step appends to it in place.
        inputs = [i for i in self._session.get_inputs() if i.name.startswith("cache")]
        self._caches = {cache.name: np.zeros(cache.shape, np.float32) for cache in inputs}
        for name, cache in self._caches.items():
            self._binding.bind_ortvalue_input(name, as_value(cache))
            self._binding.bind_ortvalue_output(f"new_{name}", as_value(cache))
        self._cached: list[int] = []

    def advance(self, tokens: Sequence[int], most: int = WINDOW) -> Distribution | None:
        """What follows `tokens`; or None if feeding `most` more has not reached their end."""
        kept = 0
        for old, new in zip(self._cached, tokens[:-1], strict=False):
            if old != new:
                break
            kept += 1
        self._cached = list(tokens[: kept + most])
        length = len(self._cached)
        embeddings = self._embeddings[self._cached[kept:]].astype(np.float32)[None]
        last_place, total = np.array([length - 1], np.int32), np.array(length, np.int32)
        self._binding.bind_cpu_input("embeddings", embeddings)
        self._binding.bind_cpu_input("last_place", last_place)
        self._binding.bind_cpu_input("length", total)
        self._session.run_with_iobinding(self._binding)
        if length < len(tokens):
            return None
        odds: Distribution = np.exp(self._logits[0, 0] - self._logits.max())
        return odds / odds.sum()
