/* Exact results that are arrays: along axes, over segments and into cells. Each of the n cells of
 * `out` gets what its rill_op gives for that cell's elements, so its bits depend on no order,
 * thread count or instruction set. A cell with none gets 0 from a sum, a dot or a count, and
 * otherwise NaN.
 *
 * Streams hold numbers of any type, or rill_pair for RILL_OP_DOT and RILL_OP_WEIGHTED_MEAN. ARGMIN
 * and ARGMAX give the element's position in the stream, and not its place among those of its cell.
 *
 * `out` is overwritten, and is unspecified after a failure. It may overlap the source's arrays, at
 * the cost of a state for each cell, but not the offsets or what a kernel reads through its
 * context, which rill cannot see. It may be null if n is 0. Under rill_team it is written once, and
 * all threads must pass the same one. RILL_ERR_NO_MEMORY comes before any element is read if the
 * cells' exact states would not fit the machine. */
#ifndef RILL_ARRAYS_H
#define RILL_ARRAYS_H

#include <rill/moments.h>

RILL_BEGIN_DECLS

/* More cells, or more axes, than these are RILL_ERR_LIMIT. So is a shape of 2^63 elements. */
#define RILL_MAX_CELLS ((size_t)1 << 32)
#define RILL_MAX_AXES 8

/* Takes each element's position as its flat C-order index in `shape`, so filters, boxes and shards
 * all work. Bit k of `axes` reduces axis k, and `out` has the other axes, in C order.
 *
 * A position with no element is a missing value, so rill cannot tell a shape that is too large or
 * in another order. Sorts, prefix scans, flat maps, rill_map_multi and gatherers number their
 * elements afresh, so `shape` is then that of their output: filter and shard after them.
 *
 * A large output is made a tile of cells at a time, and elements are read in that order, which also
 * says which of two failures is the earlier.
 *
 * RILL_ERR_ARGUMENT if n is not the product of their lengths, or a position is outside the shape.
 * A zip numbers its pairs afresh, so one whose inputs have other positions is refused too, as two
 * boxes or filtered streams have: use rill_tabulate_box, or filter the pairs. So is a
 * concatenation with a filter on a part of unknown length, but for the last: filter the whole. */
RILL_API rill_status rill_reduce_axes(rill_stream *s, rill_op op, const size_t *shape, size_t rank,
                                      uint32_t axes, double *out, size_t n);

/* Cell k takes the positions from offsets[k] up to offsets[k + 1], as a row of a CSR matrix does,
 * so there are n + 1 offsets. RILL_ERR_ARGUMENT if one is negative or below the one before, if a
 * position is in no segment, or for a zip or concatenation that rill_reduce_axes refuses. A stream
 * may end before the offsets do. */
RILL_API rill_status rill_reduce_segments_i32(rill_stream *s, rill_op op, const int32_t *offsets,
                                              double *out, size_t n);
RILL_API rill_status rill_reduce_segments_u32(rill_stream *s, rill_op op, const uint32_t *offsets,
                                              double *out, size_t n);
RILL_API rill_status rill_reduce_segments_i64(rill_stream *s, rill_op op, const int64_t *offsets,
                                              double *out, size_t n);
RILL_API rill_status rill_reduce_segments_u64(rill_stream *s, rill_op op, const uint64_t *offsets,
                                              double *out, size_t n);

/* A `value` for the result out[cell]. */
typedef struct rill_deposit {
    uint64_t cell;
    double value;
} rill_deposit;

/* The same for the ops of pairs: `cell` gets the pair of `value` and `weight`. */
typedef struct rill_weighted_deposit {
    uint64_t cell;
    double value;
    double weight;
} rill_weighted_deposit;

/* For a stream of rill_deposit, or of rill_weighted_deposit for the two ops of pairs. With
 * rill_map_multi, one element can feed several cells. RILL_ERR_ARGUMENT for a cell that is not
 * below n. A zip of u64 or i64 with doubles will do, as will rill_enumerate of doubles. One with
 * other members is RILL_ERR_TYPE. Of your own struct rill sees only the size and alignment, and so
 * cannot tell a 32-bit cell, or a value that is no double. */
RILL_API rill_status rill_reduce_cells(rill_stream *s, rill_op op, double *out, size_t n);

/* The three reductions as collectors, whose result is a double[n]. They keep an exact state for
 * every cell, so they can be teed, saved, merged and sent over MPI. Parts must agree in the op and
 * the cells, but may differ in the lengths of reduced axes, and in their offsets. The shape is
 * copied, and offsets are borrowed as contexts are. */
RILL_API rill_collector *rill_reducing_axes(rill_op op, const size_t *shape, size_t rank,
                                            uint32_t axes);
RILL_API rill_collector *rill_reducing_segments_i32(rill_op op, const int32_t *offsets, size_t n);
RILL_API rill_collector *rill_reducing_segments_u32(rill_op op, const uint32_t *offsets, size_t n);
RILL_API rill_collector *rill_reducing_segments_i64(rill_op op, const int64_t *offsets, size_t n);
RILL_API rill_collector *rill_reducing_segments_u64(rill_op op, const uint64_t *offsets, size_t n);
RILL_API rill_collector *rill_reducing_cells(rill_op op, size_t n);

RILL_END_DECLS

#endif
