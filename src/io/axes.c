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

static bool is_reversed(rill_axis axis) {
    return axis.stride > INT64_MAX;
}

void rill_axes_face_forward(rill_axes *axes, rill_origin *origin) {
    for (rill_axis *axis = axes->axis; axis < axes->axis + axes->rank; axis++)
        if (is_reversed(*axis))
            narrow(axis, (rill_slice_range){axis->extent - 1, -1, axis->extent}, origin);
}

static bool runs_on(rill_axis outer, rill_axis inner) {
    return outer.stride == inner.stride * inner.extent && outer.step == inner.step * inner.extent;
}

void rill_axes_simplify(rill_axes *axes, uint64_t value_size) {
    uint32_t rank = 0;
    for (uint32_t k = 0; k < axes->rank; k++) {
        rill_axis inner = axes->axis[k];
        if (inner.extent == 1) continue;
        if (rank > 0 && runs_on(axes->axis[rank - 1], inner))
            inner.extent *= axes->axis[--rank].extent;
        axes->axis[rank++] = inner;
    }
    if (rank == 0) axes->axis[rank++] = (rill_axis){.extent = 1, .stride = value_size, .step = 1};
    axes->rank = rank;
}

static uint64_t distance(rill_axis axis) {
    return is_reversed(axis) ? -axis.stride : axis.stride;
}

bool rill_axes_sort(rill_axes *axes) {
    bool moved = false;
    for (uint32_t k = 1; k < axes->rank; k++) {
        const rill_axis axis = axes->axis[k];
        uint32_t to = k;
        for (; to > 0 && distance(axes->axis[to - 1]) < distance(axis); to--)
            axes->axis[to] = axes->axis[to - 1];
        axes->axis[to] = axis;
        moved = moved || to != k;
    }
    return moved;
}

void rill_cursor_seek(rill_cursor *cursor, const rill_axis *axis, uint32_t rank, uint64_t n) {
    cursor->offset = cursor->element = 0;
    for (uint32_t k = rank; k-- > 0; n /= axis[k].extent) {
        cursor->index[k] = n % axis[k].extent;
        cursor->offset += cursor->index[k] * axis[k].stride;
        cursor->element += cursor->index[k] * axis[k].step;
    }
}
