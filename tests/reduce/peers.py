"""Usage: peers.py RILL FERRET_DATA

Checks rill reduce against exact fractions on random shapes and against cftime on random calendars,
and that what it writes from real files opens in xarray and CDO with the right coordinates.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
from fractions import Fraction

import cftime
import netCDF4
import numpy as np
import xarray

RILL = os.path.abspath(sys.argv[1])
FERRET = os.path.abspath(sys.argv[2])


def run(*words):
    done = subprocess.run([str(w) for w in words], capture_output=True, text=True)
    assert done.returncode == 0, (words, done.stderr)
    return done.stdout


def reduce(*words):
    return json.loads(run(RILL, "reduce", "--json", *words))


def exact(op, pairs):
    xs = [x for x, _ in pairs]
    if op == "count":
        return len(xs)
    if not xs:
        return None
    if op in ("min", "max"):
        return min(xs) if op == "min" else max(xs)
    total = sum(x * w for x, w in pairs)
    weight = sum(w for _, w in pairs)
    if op in ("sum", "mean"):
        return float(total) if op == "sum" else float(total / weight)
    variance = float(sum((x - total / weight) ** 2 for x in xs) / weight)
    return variance if op == "variance" else math.sqrt(variance)


def random_values(rng, dtype, shape):
    if dtype[0] == "f":
        return (rng.standard_normal(shape) * 10.0 ** rng.integers(-9, 9, shape)).astype(dtype)
    return rng.integers(8, np.iinfo(dtype).max - 2, shape, dtype, endpoint=True)


def write(path, pick, names, values, weight_names, weights):
    classic = values.dtype.name in ("float32", "float64", "int16") and pick.random() < 0.5
    with netCDF4.Dataset(path, "w", format="NETCDF3_64BIT_OFFSET" if classic else "NETCDF4") as f:
        for name, length in zip(names, values.shape):
            f.createDimension(name, length)
        chunks = None if classic or pick.random() < 0.5 else [pick.randint(1, n) for n in values.shape]
        v = f.createVariable("v", values.dtype, names, fill_value=7, chunksizes=chunks, zlib=bool(chunks))
        v[...] = values
        f.createVariable("w", "f8", weight_names)[...] = weights


def check_random_shape(seed):
    pick, rng = random.Random(seed), np.random.default_rng(seed)
    shape = [pick.randint(1, 5) for _ in range(pick.randint(1, 4))]
    shape[pick.randrange(len(shape))] = pick.choice([1, 2, 33, 1500 // math.prod(shape) + 1])
    axes = range(len(shape))
    names = ["d%d" % k for k in axes]
    op = pick.choice(["mean", "mean", "sum", "sum", "min", "max", "count", "variance", "stddev"])
    weighted = op in ("mean", "sum") and pick.random() < 0.7
    dtype = pick.choice(["f4", "f8", "i2", "u4"] + ([] if weighted else ["i8", "u8"]))
    over = pick.sample(axes, pick.randint(1, len(shape)))
    steps = [pick.choice([1, 1, 1, 2, -1]) for _ in axes]
    cut = tuple(slice(None, None, step) for step in steps)
    order = sorted(pick.sample(axes, pick.randint(0, len(shape))), key=lambda k: k and 1 + pick.random())
    weights = rng.random([n if k in order else 1 for k, n in enumerate(shape)]) + 0.01
    stored = weights.transpose(order + [k for k in axes if k not in order]).reshape([shape[k] for k in order])

    paths, parts = ["%d.nc" % i for i in range(pick.randint(1, 3))], []
    for path in paths:
        values = random_values(rng, dtype, shape)
        values[rng.random(shape) < pick.choice([0, 0.3, 0.9])] = 7
        write(path, pick, names, values, [names[k] for k in order], stored)
        parts.append(values[cut])
    values = np.concatenate(parts)
    each = np.concatenate([np.broadcast_to(weights if weighted else 1.0, shape)[cut]] * len(paths))

    kept = [k for k in axes if k not in over]
    cells = math.prod(values.shape[k] for k in kept)
    rows = [a.transpose(kept + over).reshape(cells, -1).tolist() for a in (values, each)]
    want = [exact(op, [(Fraction(x), Fraction(w)) for x, w in zip(xs, ws) if x != 7]) for xs, ws in zip(*rows)]
    got = reduce(*paths, "--dataset", "v", "--op", op, "--over", ",".join(names[k] for k in over),
                 "--slice", ",".join("::%d" % step for step in steps), *(["--weights", "w"] * weighted))
    assert got["dimensions"] == [names[k] for k in kept], seed
    assert got["shape"] == [values.shape[k] for k in kept], seed
    assert got["values"] == want, seed


def check_random_calendar(seed):
    pick = random.Random(seed)
    calendar = pick.choice(["standard", "proleptic_gregorian", "julian", "noleap", "all_leap", "360_day"])
    start = pick.randrange(800000)
    units = []
    for i in range(2):
        origin = cftime.num2date(pick.randrange(24 * 800000), "hours since 0001-01-01", calendar)
        units.append("%s since %s" % (pick.choice(["days", "hours", "seconds"]), origin.isoformat(" ")))
        date = cftime.num2date(start + i, "days since 0001-01-01", calendar)
        with netCDF4.Dataset("%d.nc" % i, "w") as f:
            f.createDimension("time", 1), f.createDimension("x", 1)
            time = f.createVariable("time", "f8", ["time"])
            time.units, time.calendar = units[i], calendar
            time[0] = cftime.date2num(date, units[i], calendar)
            f.createVariable("v", "f4", ["time", "x"])[...] = 1
    got = reduce("0.nc", "1.nc", "--over", "x")["coordinates"][0][1]
    assert math.isclose(got, cftime.date2num(date, units[0], calendar), rel_tol=1e-14, abs_tol=1e-4), seed


def cdo(*words):
    return run("cdo", "-s", *words)


def check_real_file(file, name, times):
    path = os.path.join(FERRET, file)
    source = xarray.open_dataset(path, decode_times=times)[name].astype("f8")
    first, y, x = source.dims

    run(RILL, "reduce", path, "--dataset", name, "--over", first, "-o", "mean.nc")
    with xarray.open_dataset("mean.nc", decode_times=times) as out:
        xarray.testing.assert_allclose(out[name].isel({first: 0}, drop=True), source.mean(first), rtol=1e-12)
        assert out[name].units == xarray.open_dataset(path, decode_times=False)[name].units
        assert list(out[out[first].encoding.get("bounds") or out[first].bounds].values[0]) == list(
            source[first].values[[0, -1]])
    assert cdo("griddes", "mean.nc") == cdo("griddes", "-selname," + name, path)
    theirs = np.array(cdo("outputf,%.17g", "-setmisstoc,0", "mean.nc").split(), float)
    np.testing.assert_allclose(theirs, source.mean(first).fillna(0).values.ravel(), rtol=1e-12, atol=1e-12)

    run(RILL, "reduce", path, "--dataset", name, "--over", y + "," + x, "--extent", "-o", "area.nc")
    half = float(source[y][1] - source[y][0]) / 2
    sines = [np.sin(np.radians((source[y] + side).clip(-90, 90))) for side in (-half, half)]
    with xarray.open_dataset("area.nc", decode_times=times) as out:
        want = source.weighted(sines[1] - sines[0]).mean([y, x])
        xarray.testing.assert_allclose(out[name].squeeze(drop=True), want, rtol=1e-11)
    for shown in ("showtimestamp", "showlevel"):
        assert cdo(shown, "area.nc") == cdo(shown, "-selname," + name, path)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    check_real_file("coads_climatology.cdf", "SST", times=False)
    check_real_file("levitus_climatology.cdf", "TEMP", times=False)
    check_real_file("monthly_navy_winds.cdf", "UWND", times=True)
    for case in range(300):
        check_random_shape(case)
    for case in range(60):
        check_random_calendar(case)
print("reduce agrees on 3 real files, 300 random shapes and 60 pairs of time units")
