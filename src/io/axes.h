/* Where an array's values lie in a file. C order, Fortran order, a field of a structure and a
 * subarray field all come down to a list of axes, the slowest first.
 *
 * An axis that a slice reverses has a negative stride and step, which wrap around as unsigned. */
#ifndef RILL_IO_AXES_H
#define RILL_IO_AXES_H

#include <rill/file.h>
#include <rill/slice.h>

typedef struct rill_axis {
    uint64_t extent;
    uint64_t stride; /* from one index to the next, in bytes of the file */
    uint64_t step;   /* the same in elements of the stream */
} rill_axis;

typedef struct rill_axes {
    uint32_t rank;
    rill_axis axis[RILL_NPY_MAX_DIMENSIONS];
} rill_axes;

/* The number of elements, which stops at UINT64_MAX. */
uint64_t rill_axes_count(const rill_axes *axes);

/* Where the first element of some axes is, in the units of their strides and of their steps. */
typedef struct rill_origin {
    uint64_t offset;
    uint64_t element;
} rill_origin;

/* Sets the steps to number the elements in the order that the axes visit them. */
void rill_axes_number(rill_axes *axes);

/* Narrows the axes to a slice, and moves the origin to its first element. Writes what it takes of
 * each axis. */
rill_status rill_axes_slice(rill_axes *axes, const rill_slice *slice, rill_origin *origin,
                            rill_slice_range *ranges);

/* Rewrites axes that have elements as the fewest, though at least one, that visit the same bytes in
 * the same order and give them the same numbers. */
void rill_axes_simplify(rill_axes *axes, uint64_t value_size);

/* Turns each reversed axis around, and moves the origin to the other end of it. */
void rill_axes_face_forward(rill_axes *axes, rill_origin *origin);

/* Whether each element's number is one more than the last one's. */
bool rill_axes_consecutive(const rill_axes *axes);

/* Puts the axes in storage order, keeping their steps. Returns whether any moved. */
bool rill_axes_sort(rill_axes *axes);

/* One element of some axes. */
typedef struct rill_cursor {
    uint64_t offset;  /* the sum of index * stride */
    uint64_t element; /* the sum of index * step */
    uint64_t index[RILL_NPY_MAX_DIMENSIONS];
} rill_cursor;

/* Moves to the nth element that the first `rank` axes visit. */
void rill_cursor_seek(rill_cursor *cursor, const rill_axis *axis, uint32_t rank, uint64_t n);

/* Moves to the next one. After the last it moves to the first and returns false. */
static inline bool rill_cursor_next(rill_cursor *cursor, const rill_axis *axis, uint32_t rank) {
    for (uint32_t k = rank; k-- > 0;) {
        cursor->offset += axis[k].stride;
        cursor->element += axis[k].step;
        if (++cursor->index[k] < axis[k].extent) return true;
        cursor->offset -= axis[k].extent * axis[k].stride;
        cursor->element -= axis[k].extent * axis[k].step;
        cursor->index[k] = 0;
    }
    return false;
}

#endif
