#include "io/axes.h"

#include "base/arith.h"

uint64_t rill_axes_count(const rill_axes *axes) {
    uint64_t count = 1;
    for (uint32_t k = 0; k < axes->rank; k++)
        count = rill_mul_saturating(count, axes->axis[k].extent);
    return count;
}

void rill_axes_simplify(rill_axes *axes, uint64_t value_size) {
    uint32_t rank = 0;
    for (uint32_t k = 0; k < axes->rank; k++) {
        rill_axis inner = axes->axis[k];
        if (inner.extent == 1) continue;
        if (rank > 0 && axes->axis[rank - 1].stride == inner.stride * inner.extent)
            inner.extent *= axes->axis[--rank].extent;
        axes->axis[rank++] = inner;
    }
    if (rank == 0) axes->axis[rank++] = (rill_axis){.extent = 1, .stride = value_size};
    axes->rank = rank;
    for (uint64_t step = 1; rank-- > 0; step *= axes->axis[rank].extent)
        axes->axis[rank].step = step;
}

bool rill_axes_sort(rill_axes *axes) {
    bool moved = false;
    for (uint32_t k = 1; k < axes->rank; k++) {
        const rill_axis axis = axes->axis[k];
        uint32_t to = k;
        for (; to > 0 && axes->axis[to - 1].stride < axis.stride; to--)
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
