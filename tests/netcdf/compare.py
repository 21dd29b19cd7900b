"""Usage: compare.py DUMP READERS FOLDER...

Compares every variable of every netCDF file in the folders with python3-netcdf4: its shape, which
cells are missing, and all other decoded values. READERS is "netcdf" or "netcdf+hdf5".
"""
import collections
import pathlib
import re
import subprocess
import sys
import warnings

import netCDF4
import numpy as np

dump, readers, *folders = sys.argv[1:]
counts = collections.Counter()


def variables(group):
    for name, variable in group.variables.items():
        yield f"{group.path}/{name}".lstrip("/"), variable
    for child in group.groups.values():
        yield from variables(child)


def run(*command):
    return subprocess.run(command, check=True, capture_output=True).stdout


def listed(reader, path):
    rows = (line.split("\t") for line in run(dump, reader, path).decode().splitlines())
    return {name: (numeric == "1", tuple(map(int, shape))) for name, numeric, *shape in rows}


def streamed(reader, path, name, size):
    """The values, and which are missing."""
    kind, _, data = run(dump, reader, path, name).partition(b"\n")
    dtype = np.dtype(f"{kind[:1].decode()}{int(kind[1:]) // 8}")
    elements = np.frombuffer(data, [("position", "u8"), ("value", dtype)])
    values, missing = np.zeros(size, dtype), np.ones(size, bool)
    values[elements["position"]] = elements["value"]
    missing[elements["position"]] = np.isnan(elements["value"])
    assert len(elements) <= size
    return values, missing


def expected(variable):
    """netCDF4 unpacks in the attributes' type, and rill in doubles, so that step is done here."""
    missing = np.ma.getmaskarray(variable[...]).ravel()
    variable.set_auto_maskandscale(False)
    values = np.asarray(variable[...]).ravel()
    if getattr(variable, "_Unsigned", "") in ("true", "True") and values.dtype.kind == "i":
        values = values.astype(f"u{values.itemsize}")
    if {"scale_factor", "add_offset"} & set(variable.ncattrs()):
        scale = float(getattr(variable, "scale_factor", 1))
        values = values.astype("f8") * scale + float(getattr(variable, "add_offset", 0))
    return values, missing | np.isnan(values)


def ncdump_blanks(path, name):
    text = run("ncdump", "-v", f"/{name}" if "/" in name else name, path).decode(errors="replace")
    cells = re.search(r"^ *data:\s+\S+ =([^;]*);", text, re.MULTILINE).group(1)
    return np.array([cell.strip(" \n{}") == "_" for cell in cells.split(",")])


def fault(reader, path, name, variable, entry, want):
    if entry != (want is not None, variable.shape):
        return f"listed as {entry}, but it is {variable.dtype} {variable.shape}"
    if want is None:
        return None
    values, missing = streamed(reader, path, name, want[0].size)
    if not np.array_equal(missing, want[1]):
        if not np.array_equal(missing, ncdump_blanks(path, name)):
            return f"{missing.sum()} cells are missing, and not {want[1].sum()} or not those"
        counts[f"{reader}: variables whose missing cells are ncdump's, and not netCDF4's"] += 1
    counts[f"{reader}: values"] += values.size
    if values.dtype != want[0].dtype.newbyteorder("="):
        return f"holds {values.dtype}, not {want[0].dtype}"
    if values[~missing].tobytes() != want[0][~missing].astype(values.dtype).tobytes():
        return "values differ"
    return None


def report(path, text):
    print(f"FAIL: {path}: {text}")
    counts["failures"] += 1


def compare(path):
    with netCDF4.Dataset(path) as file:
        own = readers.split("+") if file.disk_format == "HDF5" else ["netcdf"]
        entries = {reader: listed(reader, path) for reader in own}
        for name, variable in variables(file):
            numeric = isinstance(variable.datatype, (np.dtype, netCDF4.EnumType))
            want = expected(variable) if numeric and variable.dtype.kind in "iuf" else None
            for reader in own:
                counts[f"{reader}: variables"] += 1
                entry = entries[reader].pop(name, None)
                if text := fault(reader, path, name, variable, entry, want):
                    report(path, f"{name}, through {reader}: {text}")
        for reader in own:
            counts[f"{reader}: files"] += 1
            if entries[reader]:
                report(path, f"{reader} also lists {', '.join(entries[reader])}")


warnings.simplefilter("ignore")
for folder in folders:
    paths = sorted(p for p in pathlib.Path(folder).resolve().rglob("*") if p.suffix in (".nc", ".cdf"))
    if not paths:
        report(folder, "has no netCDF files")
    for path in paths:
        try:
            compare(path)
            if path.name == "truncated.nc":
                report(path, "was read")
        except subprocess.CalledProcessError as error:
            # libnetcdf reads what was cut off as zeros.
            if path.name == "truncated.nc" and b"is truncated" in error.stderr:
                counts["truncated files refused"] += 1
            else:
                report(path, error.stderr.decode(errors="replace").strip())
for what, count in sorted(counts.items()):
    print(f"{what}: {count}")
sys.exit(counts["failures"] > 0)
