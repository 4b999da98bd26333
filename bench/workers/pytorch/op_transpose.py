"""PyTorch's copy of a transposed view."""

from adapter import DTYPES, Request, Way, copying


def prepare(request: Request) -> list[Way]:
    """Return both routes that copy_ takes, or none in place, which it refuses."""
    if request.args["src"] == request.args["dst"]:
        return []
    dtype = DTYPES[request.args["type"]]
    rows, cols = request.integers("rows", "cols")
    src_stride, dst_stride = request.integers("src_stride", "dst_stride")
    src = request.tensor("src", dtype).as_strided((cols, rows), (1, src_stride))
    dst = request.tensor("dst", dtype).as_strided((cols, rows), (dst_stride, 1))
    # Matrices get a special case, and a third dimension avoids it.
    return [copying("2d", dst, src), copying("3d", dst[None], src[None])]
