#include "numa/layout.h"

#include "base/arith.h"
#include "base/spare.h"

rill_status rill_layout_add(rill_layout *layout, uint64_t end, int32_t domain) {
    size_t at = layout->count;
    if (end <= (at ? layout->stretches[at - 1].end : 0)) return RILL_OK;
    if (at && layout->stretches[at - 1].domain == domain) at--;
    if (!rill_spare_reserve(&layout->stretches, &layout->capacity, at + 1, sizeof(rill_stretch)))
        return RILL_ERR_NO_MEMORY;
    layout->stretches[at] = (rill_stretch){.end = end, .domain = domain};
    layout->count = at + 1;
    return RILL_OK;
}

rill_extent rill_layout_at(const rill_layout *layout, uint64_t first, uint64_t index) {
    size_t at = 0;
    for (size_t high = layout->count; at < high;) {
        const size_t middle = at + (high - at) / 2;
        if (layout->stretches[middle].end > first + index)
            high = middle;
        else
            at = middle + 1;
    }
    const uint64_t begin = rill_most(at ? layout->stretches[at - 1].end : 0, first) - first;
    if (at == layout->count) return (rill_extent){begin, UINT64_MAX, RILL_NO_DOMAIN};
    return (rill_extent){begin, layout->stretches[at].end - first, layout->stretches[at].domain};
}

void rill_layout_free(rill_layout *layout) {
    rill_spare_give(layout->stretches);
    *layout = (rill_layout){0};
}
