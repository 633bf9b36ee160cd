"""A model as sentence-transformers runs it: the reference for the fast path, and the path on a GPU."""

import logging
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from sensemill.schemas.errors import InputError, SensemillError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer


def load_exact(folder: Path, device: str = "cpu") -> "SentenceTransformer":
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer

    if device != "cpu" and not getattr(torch, device).is_available():
        raise SensemillError(f"This machine has no {device} device. Set the device to auto or cpu.")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            model = SentenceTransformer(
                str(folder),
                device=device,
                local_files_only=True,
                trust_remote_code=False,
                model_kwargs={"dtype": torch.float32},
            )
    except Exception as error:  # Each file of a model has its own library, with its own errors.
        cause = f"cannot be loaded as an encoder ({str(error).strip().partition(chr(10))[0]})"
        raise InputError(
            folder, cause, "Name a sentence-transformers model that needs no own code."
        ) from error
    return model.eval()
