#!/bin/sh
# ls, diff, units and absent variables, on netCDF files. Runs in the build folder.
set -eu
# shellcheck source=tests/tool/common.sh
. "${srcdir:-.}/tests/tool/common.sh"
reads_netcdf || exit 77

# three FILE DECLARATION VALUES [KIND]
three() {
    nc "$1" 'x = 3;' "$2 double x(x);" "v = $3; x = 0, 1, 2;" "${4:-classic}"
}
three hpa.nc 'float v(x); v:units = "hPa";' '1, 0, 3'
three padded.nc 'double v(x); v:units = "hPa ";' '1, 0, 3' nc4
three pa.nc 'short v(x); v:units = "Pa";' '1, 0, 3'
three bare.nc 'int v(x);' '1, 0, 3'
three packed.nc 'short v(x); v:scale_factor = 0.5; v:units = "\033[2J";' '2, _, 6'
three masked.nc 'float v(x); v:_FillValue = -9.f;' '1, _, 3'
three default.nc 'double v(x);' '1, _, 3'
three nan.nc 'float v(x); v:_FillValue = -9.f;' '1, NaN, 3'
three nan-fill.nc 'float v(x); v:_FillValue = NaNf;' '1, _, 3'
three long.nc 'int64 v(x);' '1, _, 3' nc4
three shifted.nc 'int64 v(x);' '1, 3, _' nc4
three abc.nc 'char v(x);' '"abc"'
three abd.nc 'char v(x);' '"abd"' nc4
three strings.nc 'string v(x);' '"a", "b", "c"' nc4
nc other.nc 'x = 3;' 'float w(x); float u(x); double x(x);' 'w = 1, 0, 3; x = 0, 1, 2;'
npy gap.npy "'>f2'" '(3,)' '\074\0\0176\0\0102\0'

expect 0 '  v  i16 as f64  (x=3)  \x1b[2J' ls packed.nc
expect 0 '{"name": "v", "type": "f32", "decoded_type": "f32", "dimensions": ["x"], "shape": [3], "units": "hPa",' ls --json hpa.nc

expect 0 '"sum": 12.0,' stats --json hpa.nc bare.nc padded.nc
gives 0 count "hpa.nc is in 'hPa' and pa.nc in 'Pa'" hist bare.nc hpa.nc pa.nc
[ "$(wc -l <err)" = 1 ] || fail 'the warning comes more than once'
expect 1 "other.nc: has no dataset 'v'; it has: w, u, x; --skip-absent" stats --dataset v hpa.nc other.nc
expect 0 '"positions": [2, 5], "files": ["hpa.nc", "bare.nc"], "file_numbers": [0, 2],' \
    top --json --count 2 --dataset v --skip-absent hpa.nc other.nc bare.nc
expect 1 "has no dataset 'z'" stats --dataset z --skip-absent hpa.nc other.nc

gives 0 '' '' diff hpa.nc padded.nc
gives 0 '' "'hPa' and pa.nc in 'Pa'" diff hpa.nc pa.nc
for same in packed.nc default.nc nan-fill.nc long.nc gap.npy; do gives 0 '' '' diff masked.nc $same; done
for same in nan.nc nan-fill.nc gap.npy; do gives 0 '' '' diff $same nan.nc; done
for masked in masked.nc default.nc long.nc; do
    gives 1 'v: 1 of 3 cells differs, first at [1]: missing and nan' '' diff $masked nan.nc
done
gives 1 '"first_values": [0, null], "max_absolute": null' '' diff --json bare.nc long.nc
gives 1 '2 of 3 cells differ, first at [1]: missing and 3' '' diff long.nc shifted.nc
gives 1 '1 of 3' '' diff --no-decode masked.nc default.nc
gives 1 'first at [2]: 99 and 100' '' diff abc.nc abd.nc
gives 0 '' '' diff abd.nc abd.nc
gives 1 'the contents differ: characters and numbers' '' diff abc.nc bare.nc
gives 2 '' 'v: cannot compare strings' diff strings.nc strings.nc
gives 0 '"complete": false, "same": true' '' diff --json --skip-unsupported strings.nc strings.nc
gives 1 'the contents differ' '' diff --skip-unsupported strings.nc bare.nc
nc yx.nc 'y = 2; x = 2;' 'int v(y, x); v:calendar = "noleap";' 'v = 1, 2, 3, 4;'
nc xy.nc 'y = 2; x = 2;' 'int v(x, y);' 'v = 1, 2, 3, 4;'
nc renamed.nc 'j = 2; x = 2;' 'int v(j, x); v:calendar = "julian";' 'v = 1, 2, 3, 4;'
gives 1 'v: the dimensions differ in order: (y, x) and (x, y)' '' diff yx.nc xy.nc
gives 1 '"order", "dimensions": [["y", "x"], ["x", "y"]]}' '' diff --json yx.nc xy.nc
gives 0 '' 'the calendars differ' diff yx.nc renamed.nc
# Slabs follow the chunks, so the cell that comes first here is in the second slab.
tall() {
    nc "$1" 'y = 2; x = 600000;' 'byte v(y, x); v:_FillValue = 0b; v:_ChunkSizes = 2, 1000; v:_DeflateLevel = 1;' \
        "v = $(awk "BEGIN { for (i = 0; i < 600001; i++) printf \"%d, \", (i >= $2) }") 0;" nc4
}
tall none.nc 600001
tall two.nc 599999
gives 1 '2 of 1200000 cells differ, first at [0, 599999]: missing and 1' '' diff --threads 1 none.nc two.nc
gives 0 '' '' diff --dataset x strings.nc other.nc
gives 1 'v: only in hpa.nc' '' diff hpa.nc other.nc
[ "$(grep -c '^[uw]: only in other.nc$' out)" = 2 ] || fail 'the variables of the second file'
gives 2 '' 'has several datasets' diff gap.npy other.nc
gives 1 'w: 1 of 3' '' diff --dataset w gap.npy other.nc
gives 2 '' "neither file has a dataset 'z'" diff --dataset z hpa.nc other.nc
[ $failures = 0 ]
