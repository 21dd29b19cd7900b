/* The bits in which arrivals differ are sorted as words, with an index below them. If they are too
 * many for a word, they go a digit at a time, from the lowest. */
#include "collectors/group/arrival.h"

#include "base/memory.h"
#include "collectors/spans.h"
#include "kernels/sort/sort.h"
#include "numa/pages.h"
#include "ops/sort/sort.h"

/* The bounds of some arrivals, and the bits in which their origins differ from the very first. */
typedef struct extent {
    rill_arrival least;
    rill_arrival most;
    uint64_t varying;
} extent;

typedef struct sorting {
    const rill_arrival *arrivals;
    uint32_t *order;
    int64_t *words;
    int64_t *sorted;
    extent *extents; /* by span */
    /* These turn an arrival into a number of few bits that sorts as it does. */
    rill_arrival least;
    uint32_t grain; /* low bits that all origins share */
    uint32_t tick_bits;
    uint32_t bits;
    uint32_t done; /* of those bits */
    uint32_t index_bits;
} sorting;

static uint32_t width(uint64_t x) {
    return rill_floor_log2(x | 1) + 1;
}

static extent joined(extent a, extent b) {
    return (extent){
        {rill_least(a.least.origin, b.least.origin), rill_least(a.least.tick, b.least.tick)},
        {rill_most(a.most.origin, b.most.origin), rill_most(a.most.tick, b.most.tick)},
        a.varying | b.varying};
}

static rill_status measure(void *context, size_t begin, size_t end) {
    const sorting *const s = context;
    const rill_arrival *const r = s->arrivals;
    extent e = {r[0], r[0], (uint64_t)1 << 63};
    for (size_t i = begin; i < end; i++)
        e = joined(e, (extent){r[i], r[i], r[i].origin ^ r[0].origin});
    s->extents[begin / RILL_SPAN] = e;
    return RILL_OK;
}

static void choose_packing(sorting *s, size_t spans) {
    extent e = s->extents[0];
    for (size_t i = 1; i < spans; i++) e = joined(e, s->extents[i]);
    s->least = e.least;
    s->grain = (uint32_t)__builtin_ctzll(e.varying);
    s->tick_bits = width(e.most.tick - e.least.tick);
    s->bits = s->tick_bits + width((e.most.origin - e.least.origin) >> s->grain);
}

static rill_status make_words(void *context, size_t begin, size_t end) {
    const sorting s = *(const sorting *)context;
    for (size_t i = begin; i < end; i++) {
        const rill_arrival r = s.arrivals[s.done ? s.order[i] : i];
        const rill_uint128 packed = (rill_uint128)((r.origin - s.least.origin) >> s.grain)
                                        << s.tick_bits |
                                    (r.tick - s.least.tick);
        s.words[i] = (int64_t)(((uint64_t)(packed >> s.done) << s.index_bits | i) & INT64_MAX);
    }
    return RILL_OK;
}

static rill_status compose(void *context, size_t begin, size_t end) {
    const sorting s = *(const sorting *)context;
    const int64_t index_mask = ((int64_t)1 << s.index_bits) - 1;
    for (size_t i = begin; i < end; i++) s.sorted[i] = s.order[s.sorted[i] & index_mask];
    return RILL_OK;
}

static rill_status keep_indexes(void *context, size_t begin, size_t end) {
    const sorting s = *(const sorting *)context;
    const int64_t index_mask = ((int64_t)1 << s.index_bits) - 1;
    for (size_t i = begin; i < end; i++) s.order[i] = (uint32_t)(s.sorted[i] & index_mask);
    return RILL_OK;
}

static rill_status sort_by_digit(rill_run *run, sorting *s, size_t n) {
    const rill_ordering natural = rill_ordering_of(RILL_TYPE(int64_t), NULL, false);
    rill_status status = rill_for_spans(run, n, make_words, s);
    if (status) return status;
    if (run)
        status = rill_sample_sort(run, &natural, s->words, n, s->sorted);
    else
        rill_sort_words(s->sorted, n);
    if (!status && s->done) status = rill_for_spans(run, n, compose, s);
    return status ? status : rill_for_spans(run, n, keep_indexes, s);
}

static rill_status sort_indexes(rill_run *run, sorting *s, size_t n) {
    const size_t spans = rill_divide_up(n, RILL_SPAN);
    const size_t words = run ? 2 * n : n;
    rill_pages room;
    rill_status status =
        rill_pages_take(&room, words * sizeof(int64_t) + spans * sizeof(extent), 0, RILL_NO_DOMAIN);
    if (status) return status;
    s->sorted = room.data;
    s->words = s->sorted + (words - n);
    s->extents = (void *)(s->sorted + words);
    s->index_bits = width(n - 1);
    status = rill_for_spans(run, n, measure, s);
    if (!status) choose_packing(s, spans);
    for (; !status && s->done < s->bits; s->done += 63 - s->index_bits)
        status = sort_by_digit(run, s, n);
    rill_pages_give(&room);
    return status;
}

rill_status rill_arrival_order(rill_run *run, const rill_arrival *arrivals, size_t n,
                               uint32_t **order) {
    size_t sorted = 1;
    *order = NULL;
    while (sorted < n && !rill_arrival_before(arrivals[sorted], arrivals[sorted - 1])) sorted++;
    if (sorted >= n) return RILL_OK;
    sorting s = {.arrivals = arrivals, .order = rill_malloc(n, sizeof *s.order)};
    if (!s.order) return RILL_ERR_NO_MEMORY;
    const rill_status status = sort_indexes(n < RILL_SORT_ALONE ? NULL : run, &s, n);
    if (status)
        free(s.order);
    else
        *order = s.order;
    return status;
}
