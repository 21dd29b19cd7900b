/* The axes of an array in a file or in memory, the slowest first. One that is reversed has a
 * negative stride and step, which wrap around as unsigned. */
#ifndef RILL_KERNELS_AXIS_H
#define RILL_KERNELS_AXIS_H

#include <rill/file.h>

typedef struct rill_axis {
    uint64_t extent;
    uint64_t stride; /* from one index to the next, in bytes */
    uint64_t step;   /* the same in elements of the stream */
} rill_axis;

static inline bool rill_axis_is_reversed(rill_axis axis) {
    return axis.stride > INT64_MAX;
}

static inline uint64_t rill_axis_distance(rill_axis axis) {
    return rill_axis_is_reversed(axis) ? -axis.stride : axis.stride;
}

/* Rewrites axes that have elements as the fewest, though at least one, that visit the same bytes in
 * the same order and give them the same numbers. Returns how many that is. */
uint32_t rill_fold_axes(rill_axis *axis, uint32_t rank, uint64_t value_size);

/* One element of some axes. */
typedef struct rill_odometer {
    uint64_t offset;  /* the sum of index * stride */
    uint64_t element; /* the sum of index * step */
    uint64_t index[RILL_NPY_MAX_DIMENSIONS];
} rill_odometer;

/* Moves to the nth element that the first `rank` axes visit. */
void rill_odometer_seek(rill_odometer *odometer, const rill_axis *axis, uint32_t rank, uint64_t n);

/* Moves to the next one. After the last it moves to the first and returns false. */
static inline bool rill_odometer_next(rill_odometer *odometer, const rill_axis *axis,
                                      uint32_t rank) {
    for (uint32_t k = rank; k-- > 0;) {
        odometer->offset += axis[k].stride;
        odometer->element += axis[k].step;
        if (++odometer->index[k] < axis[k].extent) return true;
        odometer->offset -= axis[k].extent * axis[k].stride;
        odometer->element -= axis[k].extent * axis[k].step;
        odometer->index[k] = 0;
    }
    return false;
}

#endif
