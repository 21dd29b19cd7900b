/* rill: lazy, parallel, reproducible streams for C. This header includes all the others but
 * <rill/mpi.h>, <rill/hdf5.h>, <rill/netcdf.h> and <rill/fortran.h>. These rules hold for every
 * declaration that does not say otherwise.
 *
 * Ownership
 * - A source returns a new sequential stream, a step returns the stream that it was given, and a
 *   terminal runs its stream and consumes it, on success or failure.
 * - A collector or a gatherer serves once: the call that receives it frees it, also on failure.
 * - Arrays and contexts are borrowed until the stream is consumed. Descriptors, definitions,
 *   options, seeds and strings are copied or done with when the call returns.
 * - A result that owns memory is the caller's, and names the call that frees it.
 *
 * Errors
 * - A source, a step or a maker of collectors or gatherers keeps its failure, later steps do
 *   nothing, and the terminal returns the first. rill_last_error() then names the cause. Results
 *   are written only on success. The library never prints unasked, exits or aborts.
 * - Any call may give RILL_ERR_ARGUMENT for a null pointer or a senseless value, RILL_ERR_TYPE
 *   for a kernel or a `size` that does not fit the elements, RILL_ERR_CONSUMED for a spent
 *   stream, RILL_ERR_LIMIT past a stated limit, RILL_ERR_NO_MEMORY, or the status of the
 *   caller's own code. One that needs every element of a stream that is known to be endless
 *   gives RILL_ERR_ENDLESS.
 * - A `ctx` may be null unless its kernel has a context. `size` is the size of *out, which gets
 *   the result's bytes unconverted. rill cannot detect a dangling pointer, an array shorter than
 *   its count, or the wrong record of the right size and alignment.
 *
 * Order
 * - Steps keep the order of the elements, and results are the same at any thread count, unless a
 *   kernel has side effects or the stream is unordered.
 * - An element's position is its index in the source. Steps that drop or map elements keep it,
 *   and those that sort or emit number their output from 0.
 * - Kernels run a batch at a time, so one stage may be ahead of the next. One whose output
 *   cannot change the result may not run at all: put side effects in rill_peek or rill_for_each.
 *
 * Threads
 * - Any thread may call rill, and different streams may run at once. Each stream, collector,
 *   gatherer or other handle is for one thread at a time. A finished result may be read by many.
 * - A parallel stream calls the caller's code from several threads at once, and no call outlasts
 *   the terminal. That code may run other streams. It must return: no longjmp, and no C++
 *   exception.
 *
 * Later versions
 * - Set `struct_size` to the struct's sizeof, and zero what you do not use. Such a struct may
 *   gain members, and today's size stays valid. An older library refuses a definition, a box or
 *   options that set a member which it lacks.
 * - Results gain members in place of `reserved`, which is zero. rill_comparison may grow at its
 *   end. The other structs never change, and neither do RILL_ISA_COUNT and the values of
 *   constants in enums. There may be new statuses: take any but RILL_OK for a failure.
 * - Names that start with private_ or rill_k_, or end in an underscore, are not for direct use. */
#ifndef RILL_H
#define RILL_H

#include <rill/arrays.h>
#include <rill/collector.h>
#include <rill/collectors.h>
#include <rill/convert.h>
#include <rill/dataset.h>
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
