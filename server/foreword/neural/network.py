"""Running the network with ONNX Runtime, to get the probabilities of the next sub-word token.

The attention (key-value) cache is kept between steps. After an edit it is cut back to the prefix
that still holds, so a keystroke feeds the network only a token or two.
"""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import Distribution
from foreword.neural import store
from foreword.neural.tree import SubwordIds, TokenTree, shared_length
from foreword.runtime.background import usable_cores

WINDOW = 1024  # tokens
SINKS = 4  # first tokens, on which attention rests whatever they are (Xiao et al., 2023)
_MOST_THREADS = 4
_MASKED = -1e30  # added to the attention that a token must not pay


def rotation_speeds(config: Mapping[str, Any]) -> NDArray[np.float64]:
    """Return the radians per token for each pair of a head's dimensions (RoPE: Su et al., 2021)."""
    head_size = config["hidden_size"] // config["num_attention_heads"]
    return config["rope_theta"] ** (-np.arange(0, head_size, 2) / head_size)


class Network:
    """One prepared network, loaded from its folder, and its attention cache."""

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
        self._embeddings_file = folder / store.EMBEDDINGS
        config = json.loads((folder / store.CONFIG).read_bytes())
        self._speeds = rotation_speeds(config)
        self.start_token: int = config["bos_token_id"]
        self.size: int = config["vocab_size"]
        shapes = {declared.name: declared.shape for declared in self._session.get_inputs()}
        self._takes_trees = "mask" in shapes  # a graph of the first format takes one sequence
        self._binding = self._session.io_binding()
        as_value = onnxruntime.OrtValue.ortvalue_from_numpy
        # Each cache is bound as input and output both, so a step appends to it in place.
        self._caches = {n: np.zeros(s, np.float32) for n, s in shapes.items() if "cache" in n}
        for name, cache in self._caches.items():
            self._binding.bind_ortvalue_input(name, as_value(cache))
            self._binding.bind_ortvalue_output(f"new_{name}", as_value(cache))
        self._as_value = as_value
        self._run_options = onnxruntime.RunOptions()
        self._cached: SubwordIds = []

    def read(self, tokens: SubwordIds, most: int) -> bool:
        """If over `most` of these tokens are not yet cached, feed that many and return True."""
        kept = shared_length(self._cached, tokens)
        if len(tokens) - kept <= most:
            return False
        self._step([tokens[: kept + most]])
        return True

    def predict(self, sequences: Sequence[SubwordIds]) -> list[Distribution]:
        """Predict the token after each sequence. Several cost little more than one."""
        if self._takes_trees:
            return self._step(sequences)
        return [self._step([tokens])[0] for tokens in sequences]

    def interrupt(self, is_wanted: bool = True) -> None:
        """Make steps raise InterruptedError, or stop doing so. Another thread may call this."""
        self._run_options.terminate = is_wanted

    def slide(self, opening: SubwordIds) -> bool:
        """Drop the cache's opening tokens, except the sinks. Return False if they are not these.

        The later tokens are not read again. They move up, and their keys are rotated to suit.
        """
        count, length = len(opening) - SINKS, len(self._cached)
        if count <= 0 or self._cached[: len(opening)] != opening:
            return False
        cos, sin = (np.diag(turn(-count * self._speeds)) for turn in (np.cos, np.sin))
        rotation = np.block([[cos, sin], [-sin, cos]]).astype(np.float32)
        for number, cache in enumerate(self._caches.values()):
            kept = cache[0, :, SINKS + count : length]
            holds_keys = number % 2 == 0
            cache[0, :, SINKS : length - count] = kept @ rotation if holds_keys else kept
        del self._cached[SINKS : SINKS + count]
        return True

    def _step(self, sequences: Sequence[SubwordIds]) -> list[Distribution]:
        """Run the network once, on the tokens of the sequences that are not cached."""
        kept = min(shared_length(self._cached, tokens[:-1]) for tokens in sequences)
        if not kept and len(sequences) > 1:  # the runtime heeds positions only once it has a cache
            return self._step(sequences[:1]) + self._step(sequences[1:])
        tree = TokenTree([tokens[kept:] for tokens in sequences])
        length = kept + len(tree.tokens)
        inputs = {
            # Mapped for this moment alone, since Windows replaces no file that is.
            "embeddings": np.load(self._embeddings_file, "r")[tree.tokens].astype(np.float32)[None],
            "last_place": np.array([length - 1], np.int32),
            "length": np.array(length, np.int32),
        }
        if self._takes_trees:
            mask = np.zeros((1, 1, len(tree.tokens), length), np.float32)
            mask[0, 0, :, kept:][~tree.ancestry] = _MASKED
            positions = kept + tree.ancestry.sum(axis=1, dtype=np.int64)[None] - 1
            inputs |= {"mask": mask, "places": positions, "wanted": np.array(tree.ends, np.int64)}
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        logits = np.zeros((1, len(sequences), self.size), np.float32)
        self._binding.bind_ortvalue_output("logits", self._as_value(logits))
        del self._cached[kept:]
        try:
            self._session.run_with_iobinding(self._binding, self._run_options)
        except RuntimeError:
            if self._run_options.terminate:
                raise InterruptedError from None
            raise
        self._cached = list(sequences[0])  # whose tokens lie first, and so in their true places
        odds = np.exp(logits[0] - logits[0].max(axis=1, keepdims=True))
        return list(odds / odds.sum(axis=1, keepdims=True))
