"""The comparisons that the benchmarks make, and the ratio that each should reach."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """Brook's measurement `ours` beside the measurement `peer`."""

    ours: str
    peer: str
    target: float | None


@dataclass(frozen=True)
class Section:
    title: str
    comparisons: list[Comparison]
    mean_target: float | None = None
    """For the geometric mean of the section's ratios."""
    suite: str = "cuda"
    peer_suite: str = "cuda"


def each(names: list[str], peer: str, target: float | None) -> list[Comparison]:
    """Compares each name with `peer`, in which {} stands for the name."""
    return [Comparison(name, peer.format(name), target) for name in names]


MAPS = [
    "saxpy",
    "map float",
    "map float, 2-D, odd sizes",
    "map float, unaligned 1-D views",
    "map float, unaligned 2-D views",
    "map float3",
    "map double, 2-D",
    "map double4",
    "map uchar",
    "map uchar, unaligned views",
    "map 20-byte struct",
]
WHOLE = [f"{op} {type_}" for op in ("sum", "max") for type_ in ("float", "float4", "int", "double")]
SHAPED = [
    "2x2 matrix product, in order",
    "rows",
    "columns",
    "blocks of 128 x 128",
    "blocks of 16 x 16",
    "blocks of 2 x 2",
    "to a 4 x 4 target",
    "to a target 2 wide",
    "to a target 2 high",
    "pairs along rows",
    "pairs down columns",
    "rows of a stream 16 wide",
    "columns of a stream 16 wide",
]
HISTOGRAMS = [f"histogram of {values}" for values in ("bytes", "skewed bytes", "floats")]
APPLICATIONS = [
    "Black-Scholes",
    "Mandelbrot",
    "n-body",
    "sparse matrix-vector",
    "bitonic sort",
    "integer hash",
]
ON_CPU = [
    *each(["saxpy", "3x3 stencil", "Mandelbrot", "Black-Scholes"], "OpenMP {}", None),
    Comparison("sum to a host variable", "OpenMP sum", None),
]

SECTIONS = [
    Section("Maps", each(MAPS, "device copy", 0.93)),
    Section(
        "Whole reductions",
        [
            *each(WHOLE, "CUB {}", 0.97),
            Comparison("sum to a host variable", "CUB sum to the host", 0.97),
        ],
    ),
    Section("Ordered and partial reductions", each(SHAPED, "CUB sum float", 0.80)),
    Section("Histograms", each(HISTOGRAMS, "CUB {}", 0.5)),
    Section(
        "Applications",
        [Comparison(a, f"CUDA {a}", 0.95 if a == "n-body" else 0.85) for a in APPLICATIONS],
        mean_target=1.0,
    ),
    Section(
        "Stencils and the matrix product",
        [
            Comparison("3x3 stencil", "CUDA 3x3 stencil", 1.5),
            Comparison("5x5 stencil", "CUDA 5x5 stencil", 2.0),
            Comparison("matrix product", "CUDA matrix product", 2.5),
            Comparison("matrix product", "cuBLAS FP32", 0.70),
        ],
    ),
    Section(
        "Fusion and vout",
        [
            Comparison("threshold, then sum", "Thrust transform, CUB sum", 2.5),
            Comparison("threshold, then sum", "thrust::transform_reduce", 0.95),
            Comparison("chain of eight maps", "one map", 1 / 1.15),
            Comparison("vout filter", "cub::DeviceSelect", 0.6),
        ],
    ),
    Section(
        "Transfers and launches",
        [
            *(
                Comparison(f"{ours}, {size}", f"{peer}, {size}", 3.0 if size == "full size" else 1)
                for ours, peer in (
                    ("streamRead", "cudaMemcpy up"),
                    ("streamWrite", "cudaMemcpy down"),
                )
                for size in ("full size", "4 MiB", "256 KiB", "4 KiB")
            ),
            Comparison("10,000 tiny calls", "raw CUDA launches", 0.85),
        ],
    ),
    Section(
        "OpenCL on the GPU, beside Brook on CUDA",
        [
            *each([*MAPS, *WHOLE, *SHAPED, *APPLICATIONS], "{}", 0.90),
            Comparison("matrix product", "matrix product", 0.85),
        ],
        suite="opencl",
    ),
    Section("The CPU back end", ON_CPU, mean_target=0.95, suite="cpu", peer_suite="cpu"),
    Section("OpenCL on the CPU", ON_CPU, suite="opencl-cpu", peer_suite="cpu"),
]

MOST_STREAMS_AT_PEAK = 3
FIRST_USE_TARGETS = {"five kernels, each once": 1 / 1.05}

PORT_TARGET = 0.95
"""For the programs and the sweep on the GPU, against the line-by-line port."""
LOOP_TARGETS = {
    "program convolve 8192": 2.5,
    "program forces 256": 1.5,
    "program matvec 12000": 6,
    "program product-double-nt 2001": 8,
    "program product-for 1000": 2,
    "program product-for 3001": 4,
    "program product-while 3001": 4,
    "program screened 3072": 5,
}
"""The same for the programs that are loops over gathers."""
OPENCL_TARGET = 0.85
"""For those on the same GPU through OpenCL, against Brook on CUDA."""
FUSION_TARGETS = {
    "program cg 256": 1.3,
    "program cg 4096": 1.7,
    "program chain 65536": 4,
    "program chain 33554432": 9,
    "program edges 8192": 3.5,
    "program hotspot 512": 2.2,
    "program hotspot 8192": 2.5,
    "program tiny 256": 2.5,
}
"""Against the port, for the programs whose calls are fused or replayed as a graph."""
CPU_TARGETS = {
    "collatz": 3,
    "waves": 5,
    "forces": 2,
    "product-for": 6,
    "product-while": 6,
    "md5": 7,
    "hotspot": 0.95,
}
"""For the programs on 16 cores with AVX-512, against the plain OpenMP loop."""
ISPC_TARGET = 0.9
"""For the geometric mean over the programs that are also in ISPC."""
LEAST_SWEPT_SECONDS = 20e-6
"""A spelling that is quicker than this is timing its launch, and has no target."""
MOST_SPREAD = 1.15
"""The slowest spelling's time over the fastest's."""
