/* The chart of segments, which the caller's offsets describe. */
#include "collectors/array/chart.h"
#include "kernels/key.h"

#include <inttypes.h>

enum { TILE = 512 };

/* Inlined by force, for each kind. */
#define FOR_KIND static inline __attribute__((always_inline))

static bool is_short(const rill_chart *chart) {
    return rill_number_size(chart->offset_kind) == sizeof(uint32_t);
}

/* Once they are checked, none is negative. */
static inline uint64_t offset_at(const rill_chart *chart, size_t k) {
    return rill_widened_at(chart->offsets, is_short(chart) ? RILL_U32 : RILL_U64, k);
}

static size_t cell_at(const rill_chart *chart, uint64_t position, size_t near) {
    size_t low = offset_at(chart, near) <= position ? near : 0;
    size_t step = 1;
    for (; step < chart->cells - low && offset_at(chart, low + step) <= position; step *= 2)
        low += step;
    while (step /= 2)
        if (step < chart->cells - low && offset_at(chart, low + step) <= position) low += step;
    return low;
}

FOR_KIND size_t list_ends(const void *offsets, rill_kind kind, size_t cell, size_t room,
                          uint64_t position, size_t most, uint16_t *ends) {
    for (size_t i = 0; i < room; i++) {
        const uint64_t end = rill_widened_at(offsets, kind, cell + i + 1) - position;
        ends[i] = (uint16_t)end;
        if (end < most) continue;
        ends[i] = (uint16_t)most;
        return i + 1;
    }
    return room;
}

static void measure(const rill_chart *chart, uint64_t position, size_t most, rill_swath *swath,
                    uint16_t *ends) {
    const size_t room = swath->tile_end - swath->cell;
    swath->cells =
        is_short(chart)
            ? list_ends(chart->offsets, RILL_U32, swath->cell, room, position, most, ends)
            : list_ends(chart->offsets, RILL_U64, swath->cell, room, position, most, ends);
    swath->count = ends[swath->cells - 1];
    swath->ends = ends;
}

static rill_status refuse(const rill_chart *chart, uint64_t position) {
    return rill_fail(RILL_ERR_ARGUMENT,
                     "the position %" PRIu64 " is outside the segments, which go from %" PRIu64
                     " up to %" PRIu64,
                     position, chart->begin, chart->end);
}

/* Returns the first segment whose offsets fall, or `end`. */
FOR_KIND size_t look_over(const void *offsets, rill_kind kind, size_t begin, size_t end,
                          double *out, double empty) {
    int64_t last = rill_key_at(offsets, kind, begin);
    for (size_t k = begin; k < end; k++) {
        const int64_t next = rill_key_at(offsets, kind, k + 1);
        if (next <= last) {
            if (next < last) return k;
            if (out) out[k] = empty;
        }
        last = next;
    }
    return end;
}

static rill_status refuse_offset(const rill_chart *chart, size_t k, const char *fault) {
    const uint64_t offset = rill_widened_at(chart->offsets, chart->offset_kind, k);
    const bool negative = rill_is_signed(chart->offset_kind) && offset > INT64_MAX;
    return rill_fail(RILL_ERR_ARGUMENT, "offset %zu is %s%" PRIu64 ", which is %s", k,
                     negative ? "-" : "", negative ? -offset : offset, fault);
}

static rill_status check(const rill_chart *chart, size_t begin, size_t end, double *out,
                         double empty) {
    const void *const offsets = chart->offsets;
    size_t k;
    switch (chart->offset_kind) {
    case RILL_I32: k = look_over(offsets, RILL_I32, begin, end, out, empty); break;
    case RILL_U32: k = look_over(offsets, RILL_U32, begin, end, out, empty); break;
    case RILL_I64: k = look_over(offsets, RILL_I64, begin, end, out, empty); break;
    default: k = look_over(offsets, RILL_U64, begin, end, out, empty); break;
    }
    return k == end ? RILL_OK : refuse_offset(chart, k + 1, "below the one before it");
}

rill_status rill_chart_segments(rill_chart *chart, const void *offsets, rill_kind kind, size_t n) {
    static const rill_chart_ops ops = {cell_at, measure, refuse, check};
    _Static_assert(TILE <= RILL_BATCH_MAX, "a swath's ends have room for a tile");
    const rill_status status = rill_chart_cells(chart, n);
    chart->ops = &ops;
    chart->tile = rill_least(n, TILE);
    chart->offsets = offsets;
    chart->offset_kind = kind;
    if (status || !n) return status;
    if (!offsets) return rill_fail(RILL_ERR_ARGUMENT, "the offsets are null");
    if (rill_is_signed(kind) && rill_key_at(offsets, kind, 0) < 0)
        return refuse_offset(chart, 0, "negative");
    chart->begin = offset_at(chart, 0);
    chart->end = offset_at(chart, n);
    return RILL_OK;
}
