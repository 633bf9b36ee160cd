"""The training loop: warm-up, linear decay, and checkpoints from which it goes on as if never stopped."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings.analyses import PretrainSettings

WARM_UP = 0.1
Losses = dict[str, torch.Tensor]


@dataclass(frozen=True)
class History:
    losses: list[dict[str, float]]
    """One entry a step."""
    resumed_at: int


def step_limit(settings: PretrainSettings, needed: int, default: int) -> int:
    """`needed` is what the epochs take. The default limit holds only if the user chose no length."""
    return max(min(needed, settings.steps or (needed if settings.epochs else default)), 1)


def train(
    model: torch.nn.Module,
    losses_at: Callable[[int], Losses],
    steps: int,
    learning_rate: float,
    settings: PretrainSettings,
    scratch: Path,
    advance: Callable[[int, int], None],
) -> History:
    """A step's batch must depend on the step's number alone."""
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), learning_rate, fused=True)
    checkpoint = scratch / "checkpoint.pt"
    history: list[dict[str, float]] = []
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        history = state["history"]
    resumed_at, saved = len(history), time.monotonic()
    for step in range(resumed_at, steps):
        torch.manual_seed(settings.seed * 1_000_003 + step)
        share = min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1)
        optimizer.param_groups[0]["lr"] = learning_rate * share
        losses = losses_at(step)
        torch.stack(list(losses.values())).sum().backward()
        if not torch.nn.utils.clip_grad_norm_(weights.values(), 1).isfinite():
            raise SensemillError(
                f"Training diverged at step {step + 1}. Lower analyses.pretrain.learning_rate."
            )
        optimizer.step()
        optimizer.zero_grad()
        history.append({name: loss.item() for name, loss in losses.items()})
        if time.monotonic() - saved >= settings.checkpoint_seconds:
            partial = checkpoint.with_suffix(".partial")
            torch.save({"weights": weights, "optimizer": optimizer.state_dict(), "history": history}, partial)
            partial.replace(checkpoint)
            saved = time.monotonic()
        advance(step + 1, steps)
    return History(history, resumed_at)
