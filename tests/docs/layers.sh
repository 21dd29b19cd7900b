#!/bin/sh
# scripts/check-layers passes a small tree under the manual's order of folders, and names each fault
# that is put into it.
set -eu
top=$(cd "${srcdir:-.}" && pwd)
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"

# includes FILE [HEADER]
includes() {
    mkdir -p "$(dirname "$1")"
    echo "#include ${2:-<stdio.h>}" >>"$1"
}

plant() {
    rm -rf docs include numa src
    mkdir docs
    cp "$top/docs/architecture.md" docs
    for header in include/rill.h numa/a.h numa/b.h numa/c.h src/base/text.h src/base/error.h \
        src/kernels/sum.h src/exec/job.h src/tool/input.h; do
        includes $header
    done
    includes numa/a.c '"numa/a.h"'
    includes numa/a.c '"numa/b.h"'
    includes numa/b.h '"numa/c.h"'
    includes src/ops/sort/merge.c '"exec/job.h"'
    includes src/cli/main.c '"tool/input.h"'
    includes src/cli/main.c '"base/text.h"'
    includes src/cli/main.c '<rill.h>'
}

# refuses FILE HEADER MESSAGE
refuses() {
    plant
    includes "$1" "$2"
    if LC_ALL=C "$top/scripts/check-layers" . 2>said || ! grep -F "$3" said; then
        echo "$2 in $1 should fail with: $3"
        cat said
        exit 1
    fi
}

plant
"$top/scripts/check-layers" .

refuses src/base/error.c '"exec/job.h"' 'error.c:1: src/base/ may not include src/exec/job.h'
refuses src/base/error.c '<exec/job.h>' 'src/base/ may not include src/exec/job.h'
refuses src/base/error.c '"../exec/job.h"' 'is not the plain path'
refuses numa/a.c '"kernels/sum.h"' 'numa/ may not include src/kernels/sum.h'
refuses include/rill.h '"base/text.h"' 'include/ may not include src/base/text.h'
refuses src/cli/main.c '"base/error.h"' 'src/cli/ may not include src/base/error.h'
refuses src/exec/job.c '"tool/input.h"' 'src/exec/ may not include src/tool/input.h'
refuses src/new/thing.c '<rill.h>' 'src/new/thing.c: its folder is not in'
refuses numa/c.c '"numa/a.h"' 'numa/b'
