"""Times `rill reduce` on cached netCDF files, beside CDO and NCO where they are installed.

Usage: python3 files.py RILL [PATTERN]. It needs python3-netcdf4, and 4 GB in TMPDIR.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import netCDF4
import numpy

STEPS, ROWS, COLUMNS = 240, 360, 720
FILL = numpy.float32(1e20)
ROUNDS = 9
RILL = os.path.abspath(sys.argv[1])

Command = Sequence[str]


class Cost(NamedTuple):
    seconds: float
    mib: float


def write(path: str, form: str, steps: range, shrink: int = 1, gzip: bool = False) -> str:
    """A sea's temperature with noise in every bit. A third of the cells are land."""
    if os.path.exists(path):
        return path
    rows, columns = ROWS // shrink, COLUMNS // shrink
    lat = (numpy.arange(rows) + 0.5) * 180 / rows - 90
    lon = (numpy.arange(columns) + 0.5) * 360 / columns
    y, x = numpy.meshgrid(numpy.radians(lat), numpy.radians(lon), indexing="ij")
    land = numpy.sin(3 * x + 2 * y) * numpy.cos(4 * y - x) > 0.2
    noise = numpy.random.default_rng(steps.start)
    with netCDF4.Dataset(path, "w", format=form) as f:
        for name, values, units in (
            ("time", numpy.array(steps), "days since 2000-01-01"),
            ("lat", lat, "degrees_north"),
            ("lon", lon, "degrees_east"),
        ):
            f.createDimension(name, None if name == "time" else len(values))
            f.createVariable(name, "f8", (name,))[:] = values
            f[name].units = units
        v = f.createVariable("sst", "f4", ("time", "lat", "lon"), zlib=gzip, fill_value=FILL)
        v.units = "K"
        for k in range(len(steps)):
            sea = 273 + 28 * numpy.cos(y) + noise.standard_normal(y.shape)
            v[k] = numpy.where(land, FILL, sea)
    return path


def run(command: Command) -> Cost:
    """GNU time weighs it, since a child of this process would start at this one's size."""
    start = time.perf_counter()
    subprocess.run(
        ["time", "-f", "%M", "-o", "peak", *command], check=True, stdout=subprocess.DEVNULL
    )
    seconds = time.perf_counter() - start
    with open("peak", encoding="ascii") as peak:
        return Cost(seconds, int(peak.read()) / 1024)


def race(*commands: Command) -> list[Cost]:
    """After one round that fills the cache, the medians of commands that take turns."""
    os.sync()
    rounds = [[run(c) for c in commands] for _ in range(ROUNDS + 1)][1:]
    return [Cost(*map(statistics.median, zip(*costs))) for costs in zip(*rounds)]


def row(job: str, a: Cost, peer: str, b: Cost, ratio: str, target: str, met: bool) -> None:
    print(
        f"| {job} | {a.seconds * 1e3:.0f} ms, {a.mib:.0f} MiB | {peer} "
        f"| {b.seconds * 1e3:.0f} ms, {b.mib:.0f} MiB | {ratio} | {target} "
        f"| {'met' if met else '**MISSED**'} |",
        flush=True,
    )


def time_mean(*paths: str) -> Command:
    return [RILL, "reduce", *paths, "--over", "0", "-o", "rill.nc"]


def check_agreement(path: str) -> None:
    """The peers round as they go, and CDO's cells are spherical polygons."""
    with netCDF4.Dataset("rill.nc") as ours, netCDF4.Dataset(path) as theirs:
        a, b = (numpy.ma.filled(f["sst"][:], numpy.nan).ravel() for f in (ours, theirs))
    numpy.testing.assert_allclose(a, b, rtol=1e-5)


def against(job: str, ours: Command, peers: dict[str, Command], target: float) -> None:
    peers = {name: c for name, c in peers.items() if shutil.which(c[0])}
    if not peers:
        print(f"| {job} | | none is installed | | | | |")
        return
    a, *others = race(ours, *peers.values())
    for command in peers.values():
        check_agreement(command[-1])
    b, name = min(zip(others, peers))
    gain = b.seconds / a.seconds
    row(job, a, f"`{name}`", b, f"{gain:.2f} × faster", f"{target} × faster", gain >= target)


def means(title: str, path: str, target: float) -> None:
    peers: dict[str, Command] = {
        "ncra": ["ncra", "-O", path, "nco.nc"],
        "cdo timmean": ["cdo", "-s", "timmean", path, "cdo.nc"],
    }
    against(f"Time mean, {title}", time_mean(path), peers, target)
    area = [RILL, "reduce", path, "--over", "lat,lon", "--extent", "-o", "rill.nc"]
    peers = {"cdo fldmean": ["cdo", "-s", "fldmean", path, "cdo.nc"]}
    against(f"Area mean, {title}", area, peers, target)


def classic() -> str:
    return write("classic.nc", "NETCDF3_64BIT_OFFSET", range(STEPS))


def against_npy() -> None:
    with netCDF4.Dataset(classic()) as f:
        numpy.save("same.npy", f["sst"][:].filled(numpy.nan))
    a, b = race(time_mean(classic()), time_mean("same.npy"))
    ratio = a.seconds / b.seconds
    row("Time mean, classic", a, "rill on `.npy`", b, f"{ratio:.2f} × as long", "≤ 1.3 ×", ratio <= 1.3)


def growth(job: str, all_of_it: Sequence[str], tenth: Sequence[str]) -> None:
    a, b = race(time_mean(*all_of_it), time_mean(*tenth))
    ratio = a.seconds / b.seconds
    met = ratio <= 12 and a.mib <= b.mib + 8
    row(job, a, "rill on a tenth", b, f"{ratio:.2f} × as long", "≤ 12 ×, + 8 MiB", met)


def many_files(title: str, form: str) -> None:
    paths = [write(f"{form}-{k:04}.nc", form, range(k, k + 1), shrink=4) for k in range(1000)]
    growth(f"Time mean, 1,000 {title} files", paths, paths[:100])


JOBS: dict[str, Callable[[], None]] = {
    "plain": lambda: means("netCDF-4", write("plain.nc", "NETCDF4", range(STEPS)), 2),
    "classic": lambda: means("classic", classic(), 2),
    "gzip": lambda: means(
        "shuffle and gzip", write("gzip.nc", "NETCDF4", range(STEPS), gzip=True), 2.5
    ),
    "npy": against_npy,
    "large": lambda: growth(
        "Time mean, 2.5 GB",
        [write("large.nc", "NETCDF4", range(10 * STEPS))],
        [write("plain.nc", "NETCDF4", range(STEPS))],
    ),
    "many-classic": lambda: many_files("classic", "NETCDF3_64BIT_OFFSET"),
    "many-netcdf4": lambda: many_files("netCDF-4", "NETCDF4"),
}


def main() -> None:
    print("| Job | rill | Against | That | rill is | Target | Verdict |\n|---|--:|---|--:|--:|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, job in JOBS.items():
            if re.search("".join(sys.argv[2:]), name):
                job()


if __name__ == "__main__":
    main()
