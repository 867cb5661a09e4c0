"""Prints a peer's median milliseconds for each job of bench/streams.ts, as JSON."""
import json
import sys
import time

import numpy
from timing import cupy_ms, median_ms

peer, count = sys.argv[1], int(sys.argv[2])

if peer == "CuPy":
    import cupy

    x = cupy.random.random(count, dtype=cupy.float32)
    jobs = {
        "sum": x.sum,
        "argmax": x.argmax,
        "row sums": lambda: x.reshape(-1, 1024).sum(axis=1),
        "fused sum": lambda: (2 * cupy.sqrt(x * x + 1)).sum(),
        "four statistics": lambda: (x.min(), x.max(), x.mean(), x.std()),
        "histogram": lambda: cupy.histogram(x, 256, (0, 1)),
        "running sum": x.cumsum,
        "sort": lambda: cupy.sort(x[: count // 4]),
        "argsort": lambda: cupy.argsort(x[: count // 4]),
    }

    measure = cupy_ms

else:
    import pyopencl
    import pyopencl.array
    import pyopencl.scan

    queue = pyopencl.CommandQueue(pyopencl.Context(dev_type=pyopencl.device_type.CPU))
    x = pyopencl.array.to_device(queue, numpy.random.random(count).astype(numpy.float32))
    totals = pyopencl.array.empty_like(x)
    scan = pyopencl.scan.InclusiveScanKernel(queue.context, numpy.float32, "a+b", neutral="0")
    jobs = {"sum": lambda: pyopencl.array.sum(x), "running sum": lambda: scan(x, totals, queue=queue)}

    def measure(job):
        start = time.perf_counter()
        job()
        queue.finish()
        return (time.perf_counter() - start) * 1000


print(json.dumps({name: median_ms(measure, job) for name, job in jobs.items()}))
