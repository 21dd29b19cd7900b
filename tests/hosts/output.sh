#!/bin/sh
# Every command of the tool, when its output has nowhere to go. Runs in the build folder.
set -u
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"
: >out
sample a.bin 1 5000
sample b.bin 2 5000
cp "$source/tests/scale/fixtures/v1.csv" v1.csv
mkdir mock
printf '#!/bin/sh\nexec cat\n' >mock/gnuplot
chmod +x mock/gnuplot
PATH=$work/mock:$PATH
"$rill" stats --dtype i32 --save a.part a.bin || fail 'no part was saved'
mkfifo pipe
exec 3<>pipe
exec 4>pipe 3<&-

# noticed WHERE STATUS ARGUMENT...
noticed() {
    where=$1 got=$2 want=1
    shift 2
    [ "$1" != diff ] || [ "$2" = --help ] || want=2
    { [ "$got" = $want ] && grep -q 'cannot write' err; } || fail "rill $* into $where: status $got"
}

lost() {
    "$rill" "$@" >/dev/full 2>err
    noticed 'a full disk' $? "$@"
    for handling in default ignore; do
        env --$handling-signal=PIPE "$rill" "$@" >&4 2>err
        noticed "a closed pipe, with SIGPIPE at $handling" $? "$@"
    done
    "$rill" "$@" >&- 2>err
    noticed 'a closed descriptor' $? "$@"
}

lost --help
lost --version
for command in $("$rill" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    lost "$command" --help
    case $command in
    stats | quantile | ls) set -- --dtype i32 a.bin ;;
    hist) set -- --dtype i32 --bins 2000 a.bin ;; # these two fill stdio's buffer many times
    top) set -- --dtype i32 --count 2000 a.bin ;;
    reduce) set -- --dtype i32 --over 0 a.bin ;;
    diff) set -- --dtype i32 a.bin b.bin ;;
    merge) set -- a.part ;;
    topo) set -- ;;
    scale) set -- -o s.csv --repeat 1 --binding close --threads 1 true ;;
    plot) set -- v1.csv ;;
    *) fail "the command $command is not tried here" ;;
    esac
    lost "$command" "$@"
    case $command in scale | plot) ;; *) lost "$command" --json "$@" ;; esac
done
[ "${command:-}" ] || fail 'no command was found'

# With its standard descriptors closed, the tool's files must not take their places.
rm s.csv
"$rill" scale -o s.csv --repeat 1 --binding close --threads 1 true >&- 2>&-
[ "$(grep -c . s.csv)" = 2 ] || fail "messages went into the study: $(cat s.csv)"

# cramped ARGUMENT...: files may grow to 1 KiB, which libomp needs to start. Each of these needs more.
cramped() {
    before=$(ls -A; cksum a.part v1.svg)
    (ulimit -f 2 && exec "$rill" "$@") >out 2>err
    { [ $? = 1 ] && grep -q 'too large' err; } || fail "rill $*: a full disk went unnoticed"
    [ "$(ls -A; cksum a.part v1.svg)" = "$before" ] || fail "rill $*: half a file was left"
}
cramped hist --dtype i32 --bins 2000 --save a.part a.bin
cramped top --dtype i32 --count 2000 --save b.part a.bin
cramped plot v1.csv
[ $failures = 0 ]
