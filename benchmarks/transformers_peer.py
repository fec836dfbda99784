"""Time a network's steps in transformers, as the peer for `benchmarks.neural`.

It needs another version of `tokenizers` than Foreword does, and so has an environment of its own.

    python transformers_peer.py FOLDER OUTPUT CACHED TOKEN...
"""

import sys
import time

import numpy as np
import torch
from transformers import AutoModelForCausalLM

folder, output, cached, *numbers = sys.argv[1:]
tokens = list(map(int, numbers))
model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
times, probabilities = [], []
with torch.inference_mode():
    cache = model(torch.tensor([tokens[: int(cached)]])).past_key_values
    for token in tokens[int(cached) :]:
        began = time.perf_counter()
        logits = model(torch.tensor([[token]]), past_key_values=cache).logits
        probabilities.append(logits[0, -1].softmax(0).numpy())
        times.append(time.perf_counter() - began)
np.savez(output, times=times, probabilities=probabilities)
