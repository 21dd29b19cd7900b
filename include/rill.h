/* rill: lazy, parallel, reproducible streams for C. This header includes all the others. */
#ifndef RILL_H
#define RILL_H

#include <rill/collector.h>
#include <rill/collectors.h>
#include <rill/convert.h>
#include <rill/distinct.h>
#include <rill/file.h>
#include <rill/flat_map.h>
#include <rill/gather.h>
#include <rill/generate.h>
#include <rill/group.h>
#include <rill/histogram.h>
#include <rill/kernel.h>
#include <rill/loop.h>
#include <rill/moments.h>
#include <rill/node.h>
#include <rill/numa.h>
#include <rill/numeric.h>
#include <rill/order.h>
#include <rill/partial.h>
#include <rill/reader.h>
#include <rill/scan.h>
#include <rill/slice.h>
#include <rill/sort.h>
#include <rill/source.h>
#include <rill/spliterator.h>
#include <rill/statistics.h>
#include <rill/status.h>
#include <rill/stream.h>
#include <rill/system.h>
#include <rill/terminal.h>
#include <rill/types.h>
#include <rill/view.h>

#endif
