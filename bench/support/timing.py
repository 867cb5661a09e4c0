"""Timing for the peers that are written in Python."""
import statistics


def cupy_ms(job):
    import cupy

    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    start.record()
    job()
    end.record()
    end.synchronize()
    return cupy.cuda.get_elapsed_time(start, end)


def median_ms(measure, job):
    """The first run, which compiles, is left out."""
    return statistics.median([measure(job) for _ in range(8)][1:])
