/* Views: streams over data that is not one plain array. Each source returns a new sequential
 * stream, which carries any failure to its terminal. Data, index lists and contexts are borrowed
 * until the terminal returns. Like arrays, views are sized, split freely, and run near their data.
 */
#ifndef RILL_VIEW_H
#define RILL_VIEW_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* n elements, of which the first is at `first` and each lies `stride` bytes after the last. The
 * stride may be negative or 0, and the elements need not be aligned. */
RILL_API rill_stream rill_of_strided(const void *first, size_t n, ptrdiff_t stride, rill_type type);

/* The member at `offset` in each of n structs of `stride` bytes. The macro works these out:
 * RILL_OF_FIELD(particles, n, struct particle, mass). */
RILL_API rill_stream rill_of_field(const void *structs, size_t n, size_t stride, size_t offset,
                                   rill_type type);
#define RILL_OF_FIELD(structs, n, Struct, member)                                              \
    rill_of_field(1 ? (structs) : RILL_CAST_(const Struct *, RILL_NULL_), (n), sizeof(Struct), \
                  offsetof(Struct, member),                                                    \
                  RILL_TYPE(__typeof__(RILL_CAST_(Struct *, RILL_NULL_)->member)))

/* data[list[0]], ..., data[list[n - 1]], from an array of `length` elements. An element's position
 * is its place in the list. Reading an index outside the array is RILL_ERR_ARGUMENT. */
RILL_API rill_stream rill_of_indexes_i32(const void *data, size_t length, rill_type type,
                                         const int32_t *list, size_t n);
RILL_API rill_stream rill_of_indexes_u32(const void *data, size_t length, rill_type type,
                                         const uint32_t *list, size_t n);
RILL_API rill_stream rill_of_indexes_i64(const void *data, size_t length, rill_type type,
                                         const int64_t *list, size_t n);
RILL_API rill_stream rill_of_indexes_u64(const void *data, size_t length, rill_type type,
                                         const uint64_t *list, size_t n);

/* The most axes of a box or a section. */
#define RILL_MAX_BOX_RANK 8

/* The cells of a C-order array of `shape` whose coordinates lie from `begin` up to, but without,
 * `end`. The box must lie inside the array, and may be empty. Streams copy it, visit its cells in C
 * order, and give each the position of its flat index in the whole array. */
typedef struct rill_box {
    size_t struct_size; /* sizeof(rill_box) */
    size_t rank;        /* from 1 to RILL_MAX_BOX_RANK */
    size_t shape[RILL_MAX_BOX_RANK];
    size_t begin[RILL_MAX_BOX_RANK];
    size_t end[RILL_MAX_BOX_RANK];
} rill_box;

/* The values in a box. `data` is the start of the whole array, and is aligned for its type. */
RILL_API rill_stream rill_of_box(const void *data, const rill_box *box, rill_type type);

/* An array whose axes have any strides, as a section in Fortran or a view in NumPy has. The element
 * with the coordinates at[] lies at[0] * strides[0] + at[1] * strides[1] + ... bytes after `data`.
 * Strides may be negative or 0, and nothing need be aligned. If an axis is empty, no pointer is
 * read. The mask has an integer for each element, found in the same way, which is 0 to drop it. */
typedef struct rill_section {
    size_t struct_size; /* sizeof(rill_section) */
    const void *data;
    rill_type type;                  /* of the elements */
    size_t rank;                     /* up to RILL_MAX_BOX_RANK; 0 is one element */
    size_t shape[RILL_MAX_BOX_RANK]; /* the length of each axis */
    ptrdiff_t strides[RILL_MAX_BOX_RANK];
    const void *mask;
    size_t mask_size; /* of those integers: 1, 2, 4 or 8, or 0 if there is no mask */
    ptrdiff_t mask_strides[RILL_MAX_BOX_RANK]; /* in bytes, as `strides` are */
} rill_section;

/* The elements of a section in C order, so list a Fortran array's axes last first. Each has the
 * position of its flat index in `shape`, as rill_reduce_axes takes it. The mask acts as a filter
 * does. The struct is copied, and long contiguous rows are read where they lie. */
RILL_API rill_stream rill_of_section(const rill_section *section);

/* Part of a box: `rows` rows of `length` cells, which follow each other along the last axis but
 * one. */
typedef struct rill_patch {
    size_t rows;
    size_t length;
    size_t pitch;                 /* from the flat index of one row to that of the next */
    size_t index;                 /* the first cell's flat index, */
    size_t at[RILL_MAX_BOX_RANK]; /* and its coordinates */
} rill_patch;

/* Makes an element for each cell of n patches, in order. `input` is the type of a struct that holds
 * the coordinates, as size_t, and so gives the rank. */
typedef rill_status rill_cell_fn(const void *ctx, const rill_patch *patches, size_t n, void *out);
typedef struct rill_cell {
    RILL_KERNEL_FIELDS;
    rill_cell_fn *batch[RILL_ISA_COUNT];
    RILL_EXTRA_FIELDS_(rill_cell_fn);
} rill_cell;

/* f's result for each cell of a box of f's rank. Here rill_follow names a whole array that f reads
 * at the flat index. */
RILL_API rill_stream rill_tabulate_box(const rill_box *box, const rill_cell *f, const void *ctx);

/* Pairs the elements of two streams, until either ends, in the struct that RILL_PAIR declares, with
 * any padding zeroed. Positions count the pairs. It consumes both streams, and is parallel if
 * either is. Arrays and views that are only mapped, skipped or limited are read by all workers at
 * once. Other streams are pulled in order, and may run a little past the last pair. The stream
 * knows its members' types, so a terminal that reads doubles refuses others: see <rill/moments.h>.
 */
RILL_API rill_stream rill_zip(rill_stream *first, rill_stream *second);

/* The same, but streams of unequal lengths are RILL_ERR_ARGUMENT. If their sizes, or those of what
 * they are shards of, tell so, it has failed already. Otherwise it fails after its last pair, which
 * a short circuit may never pass. It cannot tell that filters dropped different elements from each
 * side, so filter the pairs. */
RILL_API rill_stream rill_zip_strict(rill_stream *first, rill_stream *second);

/* Declares `name`, the element of a zip, with the members First first and Second second. */
#define RILL_PAIR(name, First, first, Second, second) \
    typedef struct name {                             \
        __typeof__(First) first;                      \
        __typeof__(Second) second;                    \
    } name

/* Pairs each element with its position, in the struct that RILL_ENUMERATED declares. Steps that
 * drop elements leave the positions of the others as they were. Returns its stream. */
RILL_API rill_stream *rill_enumerate(rill_stream *s);
#define RILL_ENUMERATED(name, T) RILL_PAIR(name, uint64_t, position, T, value)

RILL_END_DECLS

/* clang-format off */

/* The body returns the Out of the flat index size_t i and the coordinates size_t at[rank], where
 * `rank` is a constant. It is vectorised along rows. See <rill/kernel.h>. */
#define RILL_CELL(name, Out, rank, i, at) RILL_CELL_(name, Out, rank, i, at, rill_no_context_, rill_k_none, 0)
#define RILL_CELL_WITH(name, Out, rank, i, at, Ctx, c) RILL_CELL_(name, Out, rank, i, at, Ctx, c, 1)
#define RILL_CELL_(name, Out, rank, i, coordinates, Ctx, c, has) \
    enum { rill_k_rank_##name = (rank) }; \
    typedef struct { size_t at[rank]; } rill_k_at_##name; \
    RILL_KERNEL_PLUS_(RILL_CELL_MORE_, RILL_SOURCE_EXTRAS_, rill_cell, RILL_CELL_LOOP_, name, \
                      rill_k_at_##name, Out, Ctx, c, has, rill_k_out_##name, (size_t, i), \
                      (const size_t *, coordinates))

#define RILL_CELL_LOOP_(...) RILL_CELL_INTO_(RILL_TO_ROW_, __VA_ARGS__)
#define RILL_CELL_COLUMNS_(...) RILL_CELL_INTO_(RILL_TO_COLUMNS_, __VA_ARGS__)
#define RILL_CELL_MORE_(name) RILL_EXTRA_(RILL_CELL_COLUMNS_, rill_k_columns_##name, name)
#define RILL_CELL_INTO_(STORE, name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const rill_patch *rill_k_patches, size_t rill_k_count, \
                     void *__restrict rill_k_output) \
    const size_t rill_k_last = rill_k_rank_##name - 1; \
    size_t rill_k_made = 0; \
    for (size_t rill_k_p = 0; rill_k_p < rill_k_count; rill_k_p++) { \
        const rill_patch rill_k_patch = rill_k_patches[rill_k_p]; \
        const size_t rill_k_n = rill_k_patch.length; \
        for (size_t rill_k_row = 0; rill_k_row < rill_k_patch.rows; rill_k_row++) { \
            const size_t rill_k_first = rill_k_patch.index + rill_k_row * rill_k_patch.pitch; \
            STORE##EACH_ { \
                size_t rill_k_at[rill_k_rank_##name]; \
                RILL_IN_FULL_ \
                for (size_t rill_k_d = 0; rill_k_d <= rill_k_last; rill_k_d++) \
                    rill_k_at[rill_k_d] = rill_k_patch.at[rill_k_d] + \
                        (rill_k_d == rill_k_last ? rill_k_i : rill_k_d + 1 == rill_k_last ? rill_k_row : 0); \
                STORE(name, rill_k_made + rill_k_i, RILL_CALL_(name, rill_k_first + rill_k_i, rill_k_at)) \
            } \
            rill_k_made += rill_k_n; \
        } \
    } \
    STORE##DONE_(name, rill_k_made) \
    RILL_LOOP_END_(name)

/* clang-format on */

#endif
