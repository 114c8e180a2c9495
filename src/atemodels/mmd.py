"""The maximum mean discrepancy between two sets of vectors."""

from torch import Tensor


def squared_mmd(source: Tensor, target: Tensor, gamma: float) -> Tensor:
    """The unbiased estimate, with the kernel exp(-gamma * squared distance). It needs two rows on each side."""

    def kernel(left: Tensor, right: Tensor) -> Tensor:
        return (-gamma * (left.square().sum(1)[:, None] + right.square().sum(1) - 2 * left @ right.T)).exp()

    def within(rows: Tensor) -> Tensor:
        table = kernel(rows, rows)
        return (table.sum() - table.trace()) / (len(rows) * (len(rows) - 1))

    return within(source) + within(target) - 2 * kernel(source, target).mean()
