"""Sentence-BERT's pooling: a text's vector is the mean of its tokens' vectors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from sensemill.tasks.pretrain.devices import fast_arithmetic

_BATCH = 16


def mean_vectors(
    model: Any,
    tokenizer: Any,
    texts: Sequence[str],
    window: int,
    advance: Callable[[int], None] | None = None,
) -> np.ndarray:
    """Unit vectors of the texts' first `window` tokens."""
    window = min(window, tokenizer.model_max_length)
    order = np.argsort([len(text) for text in texts], kind="stable")
    vectors = np.empty((len(texts), model.config.hidden_size), np.float32)
    model.eval()
    for start in range(0, len(texts), _BATCH):
        rows = order[start : start + _BATCH]
        openings = [texts[row][: 20 * window] for row in rows]
        batch = tokenizer(openings, padding=True, truncation=True, max_length=window, return_tensors="pt")
        ids, mask = batch["input_ids"].to(model.device), batch["attention_mask"].to(model.device)
        with torch.no_grad(), fast_arithmetic(model.device):
            states = model(input_ids=ids, attention_mask=mask).last_hidden_state
        vectors[rows] = torch.nn.functional.normalize((states.float() * mask[..., None]).sum(1)).cpu().numpy()
        if advance:
            advance(start + len(rows))
    return vectors
