include_HEADERS = %D%/rill.h
pkginclude_HEADERS = \
    %D%/rill/collector.h \
    %D%/rill/dataset.h \
    %D%/rill/file.h \
    %D%/rill/kernel.h \
    %D%/rill/kernel_loops.h %D%/rill/kernel_types.h \
    %D%/rill/numa.h \
    %D%/rill/node.h \
    %D%/rill/numeric.h \
    %D%/rill/source.h \
    %D%/rill/statistics.h \
    %D%/rill/status.h \
    %D%/rill/stream.h \
    %D%/rill/system.h \
    %D%/rill/terminal.h \
    %D%/rill/types.h
pkginclude_HEADERS += %D%/rill/convert.h %D%/rill/generate.h %D%/rill/spliterator.h
pkginclude_HEADERS += %D%/rill/downstream.h %D%/rill/gather.h %D%/rill/gather_loops.h
pkginclude_HEADERS += %D%/rill/flat_map.h
pkginclude_HEADERS += %D%/rill/sort.h
pkginclude_HEADERS += %D%/rill/distinct.h %D%/rill/scan.h
pkginclude_HEADERS += %D%/rill/order.h
pkginclude_HEADERS += %D%/rill/histogram.h %D%/rill/loop.h %D%/rill/moments.h %D%/rill/arrays.h
pkginclude_HEADERS += %D%/rill/collectors.h
pkginclude_HEADERS += %D%/rill/group.h
pkginclude_HEADERS += %D%/rill/slice.h
pkginclude_HEADERS += %D%/rill/view.h %D%/rill/fortran.h
pkginclude_HEADERS += %D%/rill/partial.h
pkginclude_HEADERS += %D%/rill/reader.h
