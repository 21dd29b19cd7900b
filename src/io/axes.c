#include "io/axes.h"

#include "base/arith.h"

uint64_t rill_axes_count(const rill_axes *axes) {
    uint64_t count = 1;
    for (uint32_t k = 0; k < axes->rank; k++)
        count = rill_mul_saturating(count, axes->axis[k].extent);
    return count;
}

void rill_axes_number(rill_axes *axes) {
    uint64_t step = 1;
    for (uint32_t k = axes->rank; k-- > 0; step *= axes->axis[k].extent) axes->axis[k].step = step;
}

bool rill_axes_consecutive(const rill_axes *axes) {
    uint64_t step = 1;
    for (uint32_t k = axes->rank; k-- > 0; step *= axes->axis[k].extent)
        if (axes->axis[k].step != step) return false;
    return true;
}

static void narrow(rill_axis *axis, rill_slice_range range, rill_origin *origin) {
    origin->offset += range.start * axis->stride;
    origin->element += range.start * axis->step;
    axis->extent = range.count;
    axis->stride *= (uint64_t)range.step;
    axis->step *= (uint64_t)range.step;
}

rill_status rill_axes_slice(rill_axes *axes, const rill_slice *slice, rill_origin *origin,
                            rill_slice_range *ranges) {
    uint64_t shape[RILL_NPY_MAX_DIMENSIONS] = {0};
    for (uint32_t k = 0; k < axes->rank; k++) shape[k] = axes->axis[k].extent;
    const rill_status status = rill_slice_resolve(slice, shape, axes->rank, ranges);
    if (status != RILL_OK) return status;
    for (uint32_t k = 0; k < axes->rank; k++) narrow(&axes->axis[k], ranges[k], origin);
    return RILL_OK;
}

void rill_axes_face_forward(rill_axes *axes, rill_origin *origin) {
    for (rill_axis *axis = axes->axis; axis < axes->axis + axes->rank; axis++)
        if (rill_axis_is_reversed(*axis))
            narrow(axis, (rill_slice_range){axis->extent - 1, -1, axis->extent}, origin);
}

bool rill_axes_sort(rill_axes *axes) {
    bool moved = false;
    for (uint32_t k = 1; k < axes->rank; k++) {
        const rill_axis axis = axes->axis[k];
        uint32_t to = k;
        for (; to > 0 && rill_axis_distance(axes->axis[to - 1]) < rill_axis_distance(axis); to--)
            axes->axis[to] = axes->axis[to - 1];
        axes->axis[to] = axis;
        moved = moved || to != k;
    }
    return moved;
}
