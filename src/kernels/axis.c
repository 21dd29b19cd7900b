#include "kernels/axis.h"

static bool runs_on(rill_axis outer, rill_axis inner) {
    return outer.stride == inner.stride * inner.extent && outer.step == inner.step * inner.extent;
}

uint32_t rill_fold_axes(rill_axis *axis, uint32_t rank, uint64_t value_size) {
    uint32_t folded = 0;
    for (uint32_t k = 0; k < rank; k++) {
        rill_axis inner = axis[k];
        if (inner.extent == 1) continue;
        if (folded > 0 && runs_on(axis[folded - 1], inner)) inner.extent *= axis[--folded].extent;
        axis[folded++] = inner;
    }
    if (folded == 0) axis[folded++] = (rill_axis){.extent = 1, .stride = value_size, .step = 1};
    return folded;
}

void rill_odometer_seek(rill_odometer *odometer, const rill_axis *axis, uint32_t rank, uint64_t n) {
    odometer->offset = odometer->element = 0;
    for (uint32_t k = rank; k-- > 0; n /= axis[k].extent) {
        odometer->index[k] = n % axis[k].extent;
        odometer->offset += odometer->index[k] * axis[k].stride;
        odometer->element += odometer->index[k] * axis[k].step;
    }
}
