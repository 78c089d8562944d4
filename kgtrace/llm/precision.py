"""Which number types this machine computes in."""

import platform

import torch


def is_x86() -> bool:
    """The eight-bit kernels run there alone."""
    return platform.machine().lower() in ("x86_64", "amd64")


def has_vnni() -> bool:
    """The instructions that sum products of bytes in 32 bits."""
    able = torch.cpu.get_capabilities()
    return any(able.get(name) for name in ("avx512_vnni", "avx_vnni"))


def uses_bfloat16() -> bool:
    """By the processor's instructions: without its own, bfloat16 is several times slower than float32."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    able = torch.cpu.get_capabilities()
    return any(able.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
