"""Where and how precisely torch computes, and loading a transformers model without noise."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import torch
import transformers

from sensemill.schemas.errors import InputError, SensemillError


def choose_device(wanted: str = "auto") -> torch.device:
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    available = [*["cuda"] * bool(gpus), *gpus, "cpu"]
    if wanted not in ("auto", *available):
        raise SensemillError(f"There is no device {wanted!r} here. Choose from {', '.join(available)}.")
    return torch.device(available[0] if wanted == "auto" else wanted)


def fast_arithmetic(device: torch.device) -> AbstractContextManager[Any]:
    """bfloat16 where the hardware has it. Emulated, it would be slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def use_fast_attention(model: Any, device: torch.device) -> None:
    """On a CPU, the fused kernel's backward pass is several times slower than plain matrix products."""
    if device.type == "cpu":
        model.set_attn_implementation("eager")


def silence_transformers() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def load_pretrained(folder: Path, kind: Any) -> tuple[Any, Any]:
    """The tokenizer, and the model as the transformers class `kind`."""
    silence_transformers()
    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        config = transformers.PreTrainedConfig.get_config_dict(str(folder))[0]
        # Older BERT folders do not state their type.
        is_bert = config.get("model_type", "bert") == "bert"
        if is_bert and kind in _BERT_CLASSES:
            kind = getattr(transformers, _BERT_CLASSES[kind])
        reader = transformers.AutoTokenizer if "model_type" in config else transformers.BertTokenizer
        return reader.from_pretrained(folder, **safely), kind.from_pretrained(
            folder, dtype=torch.float32, **safely
        )
    except Exception as error:  # Each file of a model has its own library, with its own errors.
        cause = f"cannot be loaded ({str(error).strip().partition(chr(10))[0][:200]})"
        raise InputError(folder, cause, "Name a BERT-like model that needs no own code.") from error


_BERT_CLASSES = {transformers.AutoModel: "BertModel", transformers.AutoModelForMaskedLM: "BertForPreTraining"}
