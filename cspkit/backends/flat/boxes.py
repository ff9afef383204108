"""What follows from boxes not overlapping: those that a line crosses fit along it, end to end."""

from collections.abc import Sequence

from cspkit.backends.flat.builder import Builder
from cspkit.backends.flat.terms import Affine
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap2D

FARTHEST = 2**30  # beyond this, the sums of a load might be too large for a backend


def loads(builder: Builder, node: NoOverlap2D, numbers: Sequence[Affine]) -> list[Cumulative]:
    """A redundant constraint along each axis, where it could rule anything out."""
    bounds = [builder.bounds(number) for number in numbers]
    if node.length < 3 or any(max(-low, high) > FARTHEST for low, high in bounds):
        return []
    xs, ys, widths, heights = zip(*node.boxes(node.operands), strict=True)
    boxes, implied = node.boxes(bounds), []
    for across, task in (1, (xs, widths, heights)), (0, (ys, heights, widths)):
        spans = [(box[across], box[across + 2]) for box in boxes]
        near = min(least for (least, _), _ in spans)
        far = max(latest + largest for (_, latest), (_, largest) in spans)
        if 0 <= far - near < sum(largest for _, (_, largest) in spans):
            implied.append(Cumulative(*task, far - near))
    return implied
