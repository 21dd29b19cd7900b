#!/bin/sh
# The abbreviations that release 0.1 took keep their meanings. Runs in the build folder.
set -eu
# shellcheck source=tests/tool/common.sh
. "${srcdir:-.}/tests/tool/common.sh"

# Prints each option with the shortest start of its name that no other has. = marks one with a value.
starts() {
    echo "$* help version" | awk '{
        for (i = 1; i <= NF; i++)
            for (n = 1; n <= length($i) && substr($i, n, 1) != "="; n++) {
                fits = 0
                for (k = 1; k <= NF; k++) fits += substr($k, 1, n) == substr($i, 1, n)
                if (fits == 1) { print $i, substr($i, 1, n); break }
            }
    }'
}

# released COMMAND OPTION...: an option that is given twice is refused by its full name.
released() {
    command=$1
    shift
    starts "$@" >words
    while read -r option word; do
        case $command:$option in
        scale:threads=) expect 2 '--threads can be given only once' scale "--$word" 1 "--$word" 1 ;;
        *:threads=) expect 2 '--threads takes' "$command" "--$word" 0 ;;
        *:shard=) expect 2 '--shard takes' "$command" "--$word" 0 ;;
        *:where= | *:range=) expect 2 "--${option%=} " "$command" "--$word" 0 ;;
        *=) expect 2 "--${option%=} can be given only once" "$command" "--$word" 1 "--$word=1" ;;
        *:help) expect 0 "Usage: rill $command" "$command" "--$word" ;;
        *:version) expect 0 "$version" "$command" "--$word" ;;
        *) expect 2 "'--$word=1' takes no value" "$command" "--$word=1" ;;
        esac
    done <words
}

version=$("$rill" --version)
files='slice= where= field= dtype= dataset= no-decode threads= json'
released stats "$files" shard= save=
released hist "$files" shard= save= bins= range=
released top "$files" shard= save= count= smallest
released quantile "$files" at=
released merge json
released topo json
released scale output= workload= threads= mode= binding= placement= size= repeat= as-worker
released plot output= workload= mode= binding= placement=

# Options of one age have equal claims, and a command's options are no older than it is.
expect 2 "unknown option '--s'" stats --s 0 a.npy
expect 2 "unknown option '--t'" diff --t 1 a.npy b.npy
expect 2 "unknown option '--w'" reduce --w 0:1 a.npy
expect 2 '--ranks can be given only once' scale --ra 1 --ranks 1
expect 2 '--threads can be given only once' scale --t 1 --threads 1
# shellcheck disable=SC2046 # A word each.
expect 2 '--label can be given at most 64 times' plot $(seq -f --label=%g 65) a.csv

[ $failures = 0 ]
