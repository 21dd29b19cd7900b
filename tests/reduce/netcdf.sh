#!/bin/sh
# rill reduce on netCDF files: names, weights, extents, times, and what it writes.
set -eu
# shellcheck source=tests/reduce/common.sh
. "${srcdir:-.}/tests/reduce/common.sh"
command -v ncgen >/dev/null || { echo 'skipped: no ncgen' && exit 77; }

# nc NAME DIMENSIONS VARIABLES DATA [FORMAT]
nc() {
    printf 'netcdf x { dimensions: %s variables: %s data: %s }' "$2" "$3" "$4" | ncgen -k "${5-classic}" -o "$1.nc"
}

# has FILE TEXT..., and lacks FILE TEXT...
dump() { ncdump "$1" | tr -s ' \t\n' ' ' >out && : >err; }
has() {
    dump "$1" && shift
    for text; do grep -qF -- "$text" out || fail "no $text"; done
}
lacks() {
    dump "$1" && shift
    for text; do ! grep -qF -- "$text" out || fail "still $text"; done
}

nc weights 'x = 3;' 'double v(x); v:_FillValue = -99.; double w(x); short k(x); double big(x);' \
    'v = 10, _, 40; w = 1, 5, 2; k = _, 1, 2; big = 1, Infinity, 1;'
gives 30.0 weights.nc --dataset v --over x --weights w
gives 90.0 weights.nc --dataset v --over x --weights weights.nc:w --op sum
gives 40.0 weights.nc --dataset v --over x --weights k
gives 1.2857142857142858 weights.nc --dataset k --over x --weights w
gives null weights.nc --dataset v --over x --weights k --op sum --slice :2
expect 1 "has no weights 'u'" reduce weights.nc --dataset v --over x --weights u
expect 1 'a weight is infinite' reduce weights.nc --dataset v --over x --weights big

nc holes 't = 2; x = 3;' 'double v(t, x); v:_FillValue = -99.;' 'v = 1, _, 0, 2, _, 0;'
gives '3.0, null, 0.0' holes.nc --over t --op sum
gives '2, 0, 2' holes.nc --over t --op count
expect 2 "no dimension 'time' to reduce; it has: 0 or t, 1 or x" reduce holes.nc --over time
quietly reduce holes.nc --over t --op sum -o sum.nc
has sum.nc 'double v(x)' 'v = 3, _, 0'

nc shorts 't = 2;' 'short v(t);' 'v = 30000, 30001;'
quietly reduce shorts.nc --over t --op sum -o sum.nc
has sum.nc 'v = 60001'
# shellcheck disable=SC2154 # make sets it.
if [ "$have_hdf5" = yes ]; then
    nc wide 't = 2; x = 3;' 'uint64 v(t, x); v:_FillValue = 7ULL;' \
        'v = 18446744073709551614ULL, _, 9007199254740993ULL, 1, _, 2;' nc4
    quietly reduce wide.nc --over t --op max -o most.nc
    has most.nc 'v = 18446744073709551614, _, 9007199254740993'
fi

# Weights go by name, whatever the order of their dimensions.
grid='y = 2; x = 2;'
nc square "$grid" 'float y(y); double v(y, x); double w(x, y); double by_y(y);' \
    'y = 0.1, 1; v = 1, 2, 3, 4; w = 1, 1, 3, 0; by_y = 1, 3;'
gives '1.75, 3.0' square.nc --dataset v --over x --weights w
gives '2.5, 3.5' square.nc --dataset v --over y --weights by_y
nc same "$grid" 'double y(y); double w(y);' 'y = 0.1, 1; w = 3, 1;'
gives '1.5, 2.5' square.nc --dataset v --over y --weights same.nc:w
nc flipped "$grid" 'double y(y); double w(y);' 'y = 1, 0.1; w = 1, 3;'
expect 1 "flipped.nc: its y is not the data's y" reduce square.nc --dataset v --over y --weights flipped.nc:w
gives '2.5, 3.5' square.nc --dataset v --over y --weights flipped.nc:w --ignore-grid

nc curved "$grid" 'float lat(y, x); float lon(y, x); float v(y, x); v:coordinates = "lat lon";' \
    'lat = 1.1, 2, 3, 4; lon = 350, 10, 351, 11; v = 1, 2, 3, 4;'
# areas LATITUDES LONGITUDES: under other names, and transposed
areas() {
    nc areas "$grid" 'double phi(x, y); phi:units = "degrees_north"; double lam(x, y); lam:units = "degrees_east";
        float w(y, x); w:coordinates = "phi lam";' "phi = $1; lam = $2; w = 1, 1, 1, 5;"
}
set -- curved.nc --dataset v --over y,x --weights areas.nc:w
areas '1.1, 3, 2, _' '-10, -9, 10, 11'
gives 3.25 "$@"
areas '3, 1.1, 4, 2' '-10, -9, 10, 11'
expect 1 "areas.nc: its phi is not the data's lat" reduce "$@"
areas '1.1, 3, 2, 4' '-10, -9, 10, 11.01'
expect 1 "its lam is not the data's lon" reduce "$@"
gives 2.0 "$@" --slice :,0
nc areas "$grid" 'float lat(y, x); float w(y, x);' 'lat = 3, 4, 1.1, 2; w = 1, 1, 1, 5;'
expect 1 "its lat is not the data's lat" reduce "$@"

expect 1 'that the data lack: y' reduce holes.nc --over x --weights same.nc:w
nc matrix 'x = 2;' 'int x(x); int v(x, x);' 'x = 5, 6; v = 1, 2, 3, 4;'
expect 2 'give its number' reduce matrix.nc --over x
quietly reduce matrix.nc --over 0 -o mean.nc
has mean.nc 'x = 5, 6' 'v = 2, 3'

# axis NAME UNITS POINTS VALUES [BOUNDS]
axis() {
    nc "$1" 'x = UNLIMITED; nv = 2;' "double x(x); x:units = \"$2\"; x:bounds = \"b\"; double v(x); ${5:+double b(x, nv);}" \
        "x = $3; v = $4; ${5:+b = $5;}"
}
axis months 'days since 2001-01-01' '15.5, 45' '0, 59' '0, 31, 31, 59'
gives 29.5 months.nc --over x
gives 28.0 months.nc --over x --extent
gives 59.0 months.nc --over x --extent --slice 1
for extent in '' --extent; do
    quietly reduce months.nc --over x $extent -o mean.nc
    has mean.nc 'x = 29.5' 'b = 0, 59' 'x:bounds = "b"' 'v:cell_methods = "x: mean'
done
axis bands degrees_north '-90, 0, 90' '0, 12, 0' '-90, -30, -30, 30, 30, 90'
gives 6.0 bands.nc --over x --extent
axis bands degree_N '60, 0, -60' '0, 12, 0'
gives 6.0 bands.nc --over x --extent
axis bands degrees_north '30, 90' '1, 1'
gives 1.0 bands.nc --over x --extent --op sum
axis depths m '0, 10, 30' '1, 10, 100'
gives 2160.0 depths.nc --over x --extent --op sum
axis wraps degrees_east '350, 0, 20' '1, 10, 100'
gives 2160.0 wraps.nc --over x --extent --op sum
axis wraps degrees_east '0, 10' '1, 100' '355, 5, 5, 25'
gives 2010.0 wraps.nc --over x --extent --op sum
axis wraps degrees_east '340, 350' '1, 100' '340, 350, 350, 0'
gives 1010.0 wraps.nc --over x --extent --op sum
axis region degrees_east '0, 10, 340, 350' '1, 10, 100, 1000'
gives 11110.0 region.nc --over x --extent --op sum
gives 11110.0 region.nc --over x --extent --op sum --slice ::-1
gives 10010.0 region.nc --over x --extent --op sum --slice ::3
quietly reduce region.nc --over x -o mean.nc
has mean.nc 'x = -5 ;' 'x_bnds = -20, 10'
axis region degrees_east '5, 15, 355' '1, 1, 1' '0, 10, 10, 20, 350, 360'
quietly reduce region.nc --over x --slice ::-1 -o mean.nc
has mean.nc 'x = 5 ;' 'b = -10, 20'
axis cyclic degrees_east '0, 120, 240, 360' '9, 0, 0, 9'
gives 3.0 cyclic.nc --over x --extent
for units in 'degrees Kelvin' 'degrees from north'; do
    axis linear "$units" '0, 300' '1, 1'
    gives 600.0 linear.nc --over x --extent --op sum
done
for sign in 'y:axis = "Y";' 'y:units = "degrees N";'; do
    nc rotated 'y = 3;' "float y(y); y:units = \"degrees\"; $sign float v(y);" 'y = -60, 0, 60; v = 0, 12, 0;'
    gives 6.0 rotated.nc --over y --extent
done
nc ocean 'j = 2;' 'int j(j); j:units = "1"; float lat(j); float v(j); v:coordinates = "lat";' \
    'j = 0, 1; lat = 0, 80; v = 1, 2;'
expect 1 'j only numbers them' reduce ocean.nc --dataset v --over j --extent
axis dates 'day as %Y%m%d.%f' '20010101, 20011231' '1, 2'
expect 1 'spells out dates' reduce dates.nc --over x --extent
quietly reduce dates.nc --over x -o mean.nc
has mean.nc 'x = 20010101 ;'
nc crossed 'x = 2; nv = 2;' 'float x(x); x:bounds = "b"; float b(nv, x); float v(x);' 'x = 1, 3; b = 0, 2, 2, 4; v = 1, 1;'
quietly reduce crossed.nc --over x -o mean.nc
has mean.nc 'x_bnds = 1, 3'
nc own 'x = 2; nv = 2;' 'int x(x); x:units = "hours since 2001-01-16 12:00"; x:bounds = "b"; int b(x, nv);
    b:units = "days since 2001-01-01"; float v(x);' 'x = 0, 708; b = 0, 31, 31, 59; v = 0, 59;'
quietly reduce own.nc --over x --extent --op sum -o sum.nc
has sum.nc 'b = -372, 1044' 'v = 39648'
nc cube 't = 1; y = 1; x = 1;' 'int v(t, y, x);' 'v = 1;'
expect 1 'x has the length 0' reduce cube.nc --over t --slice :,:,0:0 -o none.nc
axis zonal degrees_east 0 1 '0, 360'
gives 360.0 zonal.nc --over x --extent --op sum
axis bad m 1 1
expect 1 'x has one point and no bounds' reduce bad.nc --over x --extent
axis bad m '1, 3, 2' '1, 1, 1'
expect 1 'neither rises nor falls' reduce bad.nc --over x --extent
axis bad m '1, 3' '1, 1' '0, 2, 2, _'
expect 1 'edge is missing' reduce bad.nc --over x --extent
axis bad m '1, 3' '1, 1' '1, 1, 3, 3'
expect 1 'no length' reduce bad.nc --over x --extent
axis bad degrees_north '0, 180' '1, 1'
expect 1 'beyond a pole' reduce bad.nc --over x --extent

days='days since 2001-01-01'
axis early "$days" '0, 1, 2' '1, 2, 9'
axis overlap "$days" '2, 3' '9, 4'
axis late 'hours since 2001-01-04' '0, 48' '4, 4'
gives 4.0 early.nc late.nc --over x
gives 26.0 early.nc late.nc --over x --op sum --extent
expect 1 'early.nc and overlap.nc overlap in x' reduce early.nc overlap.nc --over x
expect 1 'late.nc and early.nc are out of order in x' reduce late.nc early.nc --over x
expect 1 'early.nc and early.nc overlap' reduce early.nc early.nc --over x --extent
gives 4.0 late.nc early.nc --over x --slice ::-1
axis year "$days" 182.5 1 '0, 365'
expect 1 'months.nc and year.nc overlap' reduce months.nc year.nc --over x
axis march 'hours since 2001-03-01' 372 10 '0, 744'
quietly reduce months.nc march.nc --over x --extent --op sum -o sum.nc
has sum.nc 'b = 0, 90' 'v = 1962'
expect 1 '--ignore-units' reduce early.nc depths.nc --over x

# Cells that are not times may come in any order, but only once.
axis odd m '1, 5, 9' '1, 1, 1'
axis even m '6, 2' '6, 6'
axis halo m '4, 5, 7' '2, 2, 2'
gives 3.0 even.nc odd.nc --over x
for extent in '' --extent; do
    expect 1 'odd.nc and halo.nc overlap in x, at 5;' reduce odd.nc even.nc halo.nc --over x $extent
done
gives 1.5 odd.nc halo.nc --over x --allow-repeats
axis top m 50 1 '0, 100'
axis upper m 350 7 '0, 700'
axis below m 400 6 '100, 700'
gives 7.0 below.nc top.nc --over x --op sum
expect 1 'top.nc and upper.nc overlap in x' reduce top.nc upper.nc --over x --op sum
if has_ranks; then
    { ! on_ranks 2 reduce odd.nc halo.nc --over x && grep -qF 'overlap in x' err; } || fail 'repeats on ranks'
    { ! on_ranks 2 reduce holes.nc holes.nc --over t && grep -qF 'one file' err; } || fail 'one file on ranks'
fi
nc tas 't = 1;' 'int tas(t);' 'tas = 1;'
nc tasmax 't = 1;' 'int tasmax(t);' 'tasmax = 2;'
warns "tas.nc holds 'tas' and tasmax.nc 'tasmax'" 1.5 reduce tas.nc tasmax.nc --over t

# step NAME UNITS CALENDAR TIME
step() {
    nc "$1" 't = 1; x = 1;' "double t(t); t:units = \"$2\"; ${3:+t:calendar = \"$3\";} byte v(t, x);" "t = $4; v = 1;"
}
# rebases CALENDAR FIRST_UNITS SECOND_UNITS TIME RESULT
rebases() {
    step a "$2" "$1" -1
    step b "$3" "$1" "$4"
    expect 0 "\"coordinates\": [[-1.0, $5]]" reduce a.nc b.nc --over x --json
}
refuses() {
    step a "$2" "$1" -1
    step b "$3" "$1" 0
    expect 1 "$4" reduce a.nc b.nc --over x
    grep -qF 'a.nc and b.nc' err || fail 'the names of both files'
}
for row in standard:36584 gregorian:36584 proleptic_gregorian:36584 julian:36585 noleap:36559 365_day:36559 \
    all_leap:36660 366_day:36660 360_day:36060 NOLEAP:36559; do
    rebases "${row%:*}" 'days since 1900-01-01' 'days since 2000-03-01' 0 "${row#*:}.0"
done
rebases '' 'days since 1582-10-04' 'days since 1582-10-15' 0 1.0
rebases proleptic_gregorian 'days since 1582-10-04' 'days since 1582-10-15' 0 11.0
rebases '' 'hours since 1-1-1 00:00:0.0' 'hours since 1948-01-01' 0 17067072.0
rebases noleap 'days since 0000-01-01' 'days since 0001-01-01' 0 365.0
rebases proleptic_gregorian 'days since -0001-01-01' 'days since 0001-01-01' 0 731.0
rebases 360_day 'days since 2000-02-30' 'months since 2000-03-01' 2 61.0
rebases '' 'hour since 0000-01-01 00:00:00' 'days since 0000-1-1' 2 48.0
rebases '' 'months since 2000-01-01' 'months since 2000-1-1 0:00' 2 2.0
for origin in 2001-01-02T06:30:00Z '2001-1-2 6:30' '2001-01-02 06:30:00.000 UTC ' '2001-01-02 00:30:00 -6:00' \
    2001-01-02T12:00+05:30 '2001-01-02 12:00:00 +0530' 20010102T063000Z '2001-01-02  06:30:00 0:00'; do
    rebases '' 'minutes since 2001' "Seconds Since $origin" 30 1830.5
done
refuses '' 'months since 2000-01-01' 'months since 2001-01-01' 'no fixed length'
refuses '' "$days" 'days since 02/01/2001' 'is not like 2001-01-31'
refuses '' "$days" 'days since 2002-01-01 00:00 EST' 'is not like 2001-01-31'
refuses noleap "$days" 'days since 2004-02-29' 'no such date'
refuses '' "$days" 'days since 1582-10-10' 'no such date'
refuses '' 'days since 0000-01-01' "$days" 'no such date'
refuses lunar "$days" 'days since 2002-01-01' "'lunar' is not CF's"
step a "$days" '' 0
step b "$days" noleap 1
expect 1 "their calendars are 'standard' and 'noleap'" reduce a.nc b.nc --over t

step a 'days since 1582-10-04' gregorian -1
step b 'days since 1582-10-04' proleptic_gregorian 20
expect 0 '"coordinates": [[-1.0, 10.0]]' reduce a.nc b.nc --over x --json

# wrf NAME TIMES [X] [MERIDIAN]: its times are an auxiliary coordinate
wrf() {
    nc "$1" 'Time = UNLIMITED; x = 2;' "float XTIME(Time); XTIME:units = \"minutes since 2001-01-01\"; double x(x);
        int crs; crs:central_meridian = ${4-9}; float v(Time, x); v:coordinates = \"XTIME\"; v:grid_mapping = \"crs\";" \
        "XTIME = $2; x = ${3-0, 80}; v = 1, 2, 3, 4;"
}
wrf a '0, 60'
wrf b '120, 180' '1e-14, 80.00000000000003'
wrf c '60, 120'
repeats_on 2 nc a.nc b.nc --dataset v --over Time
has one.nc 'v = 2, 3' 'x = 0, 80'
for over in Time x; do
    expect 1 'b.nc and a.nc are out of order in XTIME' reduce b.nc a.nc --dataset v --over $over
    expect 1 'a.nc and c.nc overlap in XTIME' reduce a.nc c.nc --dataset v --over $over
done
wrf b '120, 180' '0, 80.000001'
expect 1 'their values of x differ' reduce a.nc b.nc --dataset v --over Time
wrf b '120, 180' '0, 80' 15
expect 1 'their grid mappings differ in central_meridian' reduce a.nc b.nc --dataset v --over Time
quietly reduce a.nc --dataset v --over Time -o kept.nc
# shellcheck disable=SC3045 # Every shell that we meet has -c.
(ulimit -c 0 && ulimit -f 0 && exec "$rill" reduce a.nc --dataset v --over x -o kept.nc) 2>/dev/null || :
has kept.nc 'v = 2, 3'
[ -z "$(find . -name '.rill-*')" ] || fail 'a limit on the size of files left a draft'

# model NAME YEAR UNITS [X] [AREAS]
model() {
    nc "$1" 'time = UNLIMITED; y = 2; x = 2; nv = 2; letters = 2;' "
        int time(time); time:units = \"days since $2-01-01\"; time:bounds = \"time_bnds\"; int time_bnds(time, nv);
        float x(x); x:actual_range = 0.f, 9.f; float lat(y, x); lat:units = \"degrees_north\"; lat:bounds = \"gone\";
        short height; int member; int lead(time); char row(y, letters); char crs; crs:grid_mapping_name = \"polar\";
        float area(y, x); float hours(time);
        short v(time, y, x); v:scale_factor = 0.5; v:add_offset = 1.; v:_FillValue = -1s; v:valid_range = 0s, 99s;
        v:actual_range = 1., 9.; v:units = \"$3\"; v:long_name = \"warmth\"; v:level = 2s; v:note = \"of $2\";
        v:cell_methods = \"time: maximum\"; v:coordinates = \"lat height member lead row absent\";
        v:grid_mapping = \"crs\"; v:cell_measures = \"area: area\"; :title = \"a run\"; :year = $2;" \
        "time = 1, 3; time_bnds = 0, 2, 2, 4; x = ${4-0, 9}; lat = 1, 2, 3, 4; height = 2; member = $2; lead = 7, 8;
        row = \"ab\", \"c\"; area = ${5-1, 2, 3, 4}; hours = 1, $(($2 - 2000)); v = 0, 2, _, 6, 4, 6, _, 100;"
}
for year in 2001 2002 2003 2004; do model $year $year K; done
set -- 2001.nc 2002.nc 2003.nc --dataset v
repeats_on 3 nc "$@" --over time
has one.nc 'double v(time, y, x)' 'v = 2, 3, _, 4' 'time = 367 ;' 'time_bnds = 0, 734' 'float x(x)' 'x = 0, 9' \
    'lat = 1, 2, 3, 4' 'height = 2' 'row = "ab", "c"' 'v:coordinates = "lat height row"' 'v:grid_mapping = "crs"' \
    'crs:grid_mapping_name = "polar"' 'v:units = "K"' 'v:long_name' 'v:level = 2s' ':title = "a run"' \
    'v:cell_methods = "time: maximum time: mean"'
lacks one.nc scale_factor add_offset _range member lead area note year gone
repeats_on 2 nc "$@" 2004.nc --over y,x --weights area
repeats_on 4 nc "$@" --over y,x --weights area
has one.nc 'double v(time, x)' 'time = 1, 3, 366, 368, 731, 733' 'lead = 7, 8, 7, 8, 7, 8' 'x_bnds = 0, 9' \
    'v = 3, 3.66666666666667, 3,' 'y: x: mean (comment: weighted by area)'
lacks one.nc lat row
gives '21.0, 30.0, null, 12.0' "$@" --over time --weights hours --op sum
gives '42.0, 60.0, null, 24.0' "$@" --over time --weights hours --extent --op sum
for op in count variance; do
    quietly reduce "$@" --over time --op $op -o $op.nc
    lacks $op.nc v:units
done

# Results can be joined in their turn.
for year in 2001 2002; do quietly reduce $year.nc --dataset v --over time -o mean-$year.nc; done
gives '2.0, 3.0, null, 4.0' mean-2001.nc mean-2002.nc --over time --extent
repeats_on 3 csv holes.nc 2001.nc shorts.nc 2002.nc --dataset hours --over time --skip-absent
[ "$(tail -n 1 one.csv)" = 1.25 ] || fail 'files that lack the variable'

model other 2004 degC
expect 1 degC reduce "$@" other.nc --over time
quietly reduce "$@" other.nc --over time --ignore-units -o mean.nc
lacks mean.nc v:units
model other 2004 K '0, 8'
expect 1 '2001.nc and other.nc cannot be joined: their values of x differ' reduce "$@" other.nc --over time
model other 2004 K '0, 9' '1, 2, 3, 5'
expect 1 'their values of area differ' reduce "$@" other.nc --over time --weights area
expect 1 'dimension 0 is x in one and t in the other' reduce weights.nc shorts.nc --dataset v --over 0
if has_ranks; then
    ! on_ranks 2 reduce 2002.nc 2001.nc --dataset v --over time || fail 'ranks took files out of order'
    grep -qF '2002.nc and 2001.nc are out of order' err || fail 'the message from ranks'
fi

nc odd 'aQx = 1; t = 1;' 'int Qv(t, aQx);' 'Qv = 3;'
LC_ALL=C sed -i 's/aQx/a"\x1b/; s/Qv/=v/' odd.nc
expect 0 '["a\u0022\u001b"]' reduce odd.nc --over t --json
expect 0 'a"\x1b' reduce odd.nc --over t
quietly reduce odd.nc --over t -o odd.csv
grep -q "^\"a\"\".*,\"*'=v" odd.csv || fail 'names in CSV'
mkdir 'file:'
quietly reduce holes.nc --over t -o 'file://mean.nc'
gives 1.5 'file:/mean.nc' --over x --op max
[ "$failures" = 0 ]
