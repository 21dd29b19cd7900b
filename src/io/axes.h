/* Where an array's values lie in a file. C order, Fortran order, a field of a structure and a
 * subarray field all come down to a list of axes, the slowest first. */
#ifndef RILL_IO_AXES_H
#define RILL_IO_AXES_H

#include "kernels/axis.h"

#include <rill/slice.h>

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

static inline void rill_axes_simplify(rill_axes *axes, uint64_t value_size) {
    axes->rank = rill_fold_axes(axes->axis, axes->rank, value_size);
}

/* Turns each reversed axis around, and moves the origin to the other end of it. */
void rill_axes_face_forward(rill_axes *axes, rill_origin *origin);

/* Whether each element's number is one more than the last one's. */
bool rill_axes_consecutive(const rill_axes *axes);

/* Puts the axes in storage order, keeping their steps. Returns whether any moved. */
bool rill_axes_sort(rill_axes *axes);

#endif
