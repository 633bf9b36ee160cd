"""Runs a converted encoder on the CPU, without torch."""

import os
from pathlib import Path
from typing import Any

from numpy._core._multiarray_umath import __cpu_features__ as cpu_features


def open_session(graph: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    # Dask gives each worker one thread through this variable; 0 takes every core.
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if not cpu_features.get("AVX512VNNI"):
        # Slower, but 8-bit sums would overflow on x86 processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
    # Fusing additions into layer norms selects a kernel that is several times slower than the two apart.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
