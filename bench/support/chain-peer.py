"""Runs the steps of bench/gpu-chain.ts as CuPy array operations, and prints the median milliseconds as JSON."""
import json
import sys

import cupy
from timing import cupy_ms, median_ms

folder, steps = sys.argv[1], json.loads(sys.argv[2])


def operation(step):
    if step == "exp":
        return cupy.exp
    if "power" in step:
        return lambda x: x ** cupy.float32(step["power"])
    if "matrix" in step:
        matrix = cupy.array(step["matrix"], cupy.float32).reshape(3, 3).T.copy()
        return lambda x: x @ matrix
    gain, offset = (cupy.array(step[key], cupy.float32) for key in ("gain", "offset"))
    return (lambda x: x * gain + offset) if any(step["offset"]) else (lambda x: x * gain)


operations = [operation(step) for step in steps]


def chain(x):
    for each in operations:
        x = each(x)
    return x


def decode(pixels):
    x = pixels[:, :3].astype(cupy.float32) / 255
    return cupy.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)


def encode(light):
    x = light.clip(0, 1)
    return (cupy.where(x <= 0.0031308, x * 12.92, 1.055 * x ** (1 / 2.4) - 0.055) * 255 + 0.5).astype(cupy.uint8)


def copy_of(source):
    """The driver's own copy, which is several times as quick as an array's."""
    target = cupy.empty_like(source)
    return lambda: target.data.copy_from_device_async(source.data, source.nbytes)


photo = cupy.fromfile(f"{folder}/photo.rgba", cupy.uint8).reshape(-1, 4)
ours = cupy.fromfile(f"{folder}/ours.rgba", cupy.uint8).reshape(-1, 4)
light, floats = decode(photo), photo.astype(cupy.float32)
jobs = {
    "floats": lambda: chain(light),
    "floats copied": copy_of(floats),
    "bytes": lambda: encode(chain(decode(photo))),
    "bytes copied": copy_of(photo),
}
times = {name: median_ms(cupy_ms, job) for name, job in jobs.items()}
print(json.dumps({**times, "difference": int(abs(jobs["bytes"]().astype(cupy.int16) - ours[:, :3]).max())}))
