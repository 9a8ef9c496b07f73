"""Muon: momentum whose update has all its singular values equal. It needs far fewer steps than Adam here.

PyTorch's own works in bfloat16, which most CPUs emulate, and took a quarter of each step.
"""

import torch
from torch import Tensor

_MOMENTUM = 0.9
_SIZE = 0.2  # of an update's elements, as Adam's tend to be
_SMALLEST = 1e-5  # a direction with less of the largest one's energy is not raised all the way


class Muon:
    def __init__(self, matrices: list[Tensor]) -> None:
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, momentum in self._momenta.items():
            if matrix.grad is not None:
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                update = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
                matrix.sub_(update, alpha=rate * _SIZE * max(matrix.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > len(matrix.T):
        return _orthogonal(matrix.T).T
    energies, directions = torch.linalg.eigh((matrix @ matrix.T).double())
    scales = (energies.clamp(min=0) + _SMALLEST * energies.max() + 1e-30).rsqrt()
    return ((directions * scales) @ directions.T).float() @ matrix
