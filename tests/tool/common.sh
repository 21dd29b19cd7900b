# shellcheck shell=sh
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"

# gives STATUS OUTPUT MESSAGE ARGUMENT...: each of the two has those words, or is empty
gives() {
    want=$1 output=$2 message=$3 got=0
    shift 3
    "$rill" "$@" >out 2>err || got=$?
    { [ $got = "$want" ] && has out "$output" && has err "$message"; } ||
        fail "rill $*: status $got; wanted $want, '$output' and '$message'"
}

has() {
    if [ -n "$2" ]; then grep -qF -- "$2" "$1"; else [ ! -s "$1" ]; fi
}

reads_netcdf() {
    "$rill" --help | grep -q '^Formats: netCDF' && command -v ncgen >/dev/null
}

# nc FILE DIMENSIONS VARIABLES DATA [KIND], in ncgen's language
nc() {
    printf 'netcdf x { dimensions: %s variables: %s data: %s }' "$2" "$3" "$4" >cdl
    ncgen -k "${5:-classic}" -o "$1" cdl
}
