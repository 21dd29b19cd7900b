#include "terminals/quantiles/bracket.h"

#include "base/memory.h"
#include "kernels/sort/sort.h"

#include <math.h>

/* The sample is a short piece from each of many equal parts, which are at least LEAST_PART long. */
enum { MOST_PIECES = 4096, PIECE = 16, LEAST_PART = 256 };

typedef struct sample {
    rill_kind kind;
    int64_t *keys;
    size_t count;
    size_t capacity;
} sample;

static rill_status add(void *context, const rill_batch *batch, bool *enough) {
    sample *const s = context;
    const size_t n = rill_least(batch->count, s->capacity - s->count);
    rill_active_sort_kernels()->to_words(batch->data, s->kind, 0, n, s->keys + s->count);
    s->count += n;
    *enough = s->count == s->capacity;
    return RILL_OK;
}

static rill_status draw(sample *s, rill_run *run, const rill_segment *segment, size_t pieces) {
    const uint64_t part = segment->extent / pieces;
    rill_chain chain = {0};
    rill_status status = rill_chain_open(&chain, segment, rill_run_worker(run, 0), add, s);
    bool enough = false;
    for (uint64_t i = 0; i < pieces && !status && !enough; i++) {
        /* An even step would keep hitting the same columns of a table. */
        uint64_t scrambled = i + 1;
        RILL_MIX(scrambled);
        const uint64_t begin = i * part + scrambled % (part - PIECE);
        rill_chain_seek(&chain, begin, begin + PIECE);
        while (!status && !enough && !rill_chain_idle(&chain)) {
            rill_batch batch;
            status = rill_chain_step(&chain, &batch);
            if (!status && batch.count) status = add(s, &batch, &enough);
        }
    }
    rill_chain_close(&chain);
    return status;
}

/* Puts a range around each rank of the sorted sample, and joins those that meet. */
static void surround(rill_census *census, const sample *s, const rill_ranks *ranks) {
    /* Five standard deviations of the median's rank in an independent sample. */
    const int64_t margin = (int64_t)(2.5 * sqrt((double)s->count));
    const rill_bounds all = rill_all_keys(s->kind);
    rill_key_range *const ranges = census->ranges;
    size_t count = 0;
    for (size_t i = 0; i < ranks->count; i++) {
        const int64_t from = ranks->places[i] - margin;
        const int64_t to = ranks->places[i] + margin;
        const rill_bounds keys = {from < 0 ? all.least : s->keys[from],
                                  to < (int64_t)s->count ? s->keys[to] : all.greatest};
        if (count && (count == RILL_FEW_RANGES || keys.least <= ranges[count - 1].keys.greatest))
            ranges[count - 1].keys.greatest = keys.greatest;
        else
            ranges[count++] = (rill_key_range){.keys = keys, .keep = true};
    }
    census->range_count = count;
}

rill_status rill_bracket(rill_census *census, rill_run *run, const rill_segment *segment,
                         rill_fractions fractions) {
    const rill_kind kind = rill_segment_type(segment).kind;
    const size_t pieces = rill_least(segment->extent / LEAST_PART, MOST_PIECES);
    const bool bin_each = rill_number_size(kind) <= 2;
    census->ranges[0] = (rill_key_range){.keys = rill_all_keys(kind), .keep = !bin_each};
    census->range_count = 1;
    if (bin_each || !pieces) return RILL_OK;

    sample s = {kind, rill_malloc(pieces * PIECE, sizeof *s.keys), 0, pieces * PIECE};
    rill_status status = s.keys ? draw(&s, run, segment, pieces) : RILL_ERR_NO_MEMORY;
    rill_ranks ranks = {0};
    if (!status && s.count) {
        rill_sort_words(s.keys, s.count);
        /* A NaN has no key, and makes the ranges of no account. */
        if (!rill_key_is_nan(s.keys[s.count - 1], kind))
            status = rill_ranks_of(fractions, s.count, &ranks);
    }
    if (ranks.count) surround(census, &s, &ranks);
    rill_ranks_free(&ranks);
    free(s.keys);
    return status;
}
