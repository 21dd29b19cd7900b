#include "pipeline/source.h"

#include "base/arith.h"
#include "base/spare.h"
#include "numa/sampling.h"

void *rill_source_new(size_t size, const rill_source_ops *ops, rill_type type, rill_flags flags,
                      uint64_t extent) {
    rill_source *const source = rill_spare_zeroed(size);
    if (!source) return NULL;
    source->ops = ops;
    source->type = type;
    source->flags = flags;
    source->extent = extent;
    return source;
}

void rill_source_free(rill_source *source) {
    if (source && source->ops->destroy) source->ops->destroy(source);
    rill_spare_give(source);
}

void rill_source_follow(rill_source *source, const void *array, size_t stride) {
    if (source->followed_count == RILL_AHEAD_ARRAYS) return;
    source->followed[source->followed_count++] = (rill_followed){(uintptr_t)array, stride};
}

bool rill_source_reads(const rill_source *source, rill_bytes bytes) {
    const uint64_t span = rill_most(source->extent, source->position_span);
    for (uint32_t i = 0; i < source->followed_count; i++) {
        const rill_followed array = source->followed[i];
        if (rill_bytes_overlap(bytes, array.address, rill_mul_saturating(span, array.stride)))
            return true;
    }
    return source->ops->reads && source->ops->reads(source, bytes);
}

rill_status rill_source_layout(const rill_source *source, rill_layout *out) {
    const rill_followed *const array = source->followed;
    if (source->ops->layout) return source->ops->layout(source, out);
    if (!source->followed_count) return RILL_OK;
    return rill_layout_sample(out, array->address, array->stride, source->extent);
}
