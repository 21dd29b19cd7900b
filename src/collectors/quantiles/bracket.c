#include "collectors/quantiles/bracket.h"

#include "base/memory.h"
#include "exec/job.h"
#include "kernels/sort/sort.h"

#include <math.h>

/* The sample is a short piece from each of many equal stratums, which are at least LEAST_STRATUM
 * long. */
enum { MOST_PIECES = 4096, PIECE = 16, LEAST_STRATUM = 256 };

enum { PIECES_A_RUN = 64, WORTH_A_FORK = 1024 };

typedef struct piece {
    size_t count;
    int64_t keys[PIECE];
} piece;

typedef struct drawer {
    rill_chain chain;
    rill_kind kind;
    piece *piece;
} drawer;

typedef struct drawing {
    const rill_segment *segment;
    piece *pieces;
    drawer **drawers; /* by worker; null until it has work */
} drawing;

typedef struct sample {
    rill_kind kind;
    int64_t *keys;
    size_t count;
} sample;

static rill_status add(void *context, const rill_batch *batch, bool *enough) {
    const drawer *const d = context;
    piece *const p = d->piece;
    const size_t n = rill_least(batch->count, PIECE - p->count);
    if (n) rill_active_sort_kernels()->to_words(batch->data, d->kind, 0, n, p->keys + p->count);
    p->count += n;
    *enough = p->count == PIECE;
    return RILL_OK;
}

static rill_status draw_piece(drawer *d, piece *p, uint64_t number, uint64_t stratum) {
    /* An even step would keep hitting the same columns of a table. */
    uint64_t scrambled = number + 1;
    RILL_MIX(scrambled);
    const uint64_t begin = number * stratum + scrambled % (stratum - PIECE);
    rill_status status = RILL_OK;
    d->piece = p;
    p->count = 0;
    rill_chain_seek(&d->chain, begin, begin + PIECE);
    for (bool enough = false; !status && !enough && !rill_chain_idle(&d->chain);) {
        rill_batch batch;
        status = rill_chain_step(&d->chain, &batch);
        if (!status) status = add(d, &batch, &enough);
    }
    return status;
}

static rill_status draw_pieces(rill_job *job, uint32_t number, uint64_t begin, uint64_t end) {
    const drawing *const all = job->context;
    rill_worker *const worker = rill_run_worker(job->run, number);
    drawer *d = all->drawers[number];
    rill_status status = RILL_OK;
    if (!d) {
        d = all->drawers[number] = rill_arena_zeroed(&worker->arena, sizeof *d, _Alignof(drawer));
        if (!d) return RILL_ERR_NO_MEMORY;
        d->kind = rill_segment_type(all->segment).kind;
        status = rill_chain_open(&d->chain, all->segment, worker, add, d);
    }
    for (uint64_t i = begin; i < end && !status; i++)
        status = draw_piece(d, &all->pieces[i], i, all->segment->extent / job->end);
    if (status) {
        /* The worker may go on to earlier runs. */
        rill_chain_close(&d->chain);
        all->drawers[number] = NULL;
    }
    return status;
}

static rill_status draw(sample *s, rill_run *run, const rill_segment *segment, size_t pieces) {
    drawing all = {segment, rill_malloc(pieces, sizeof(piece)),
                   rill_calloc(run->team, sizeof(drawer *))};
    rill_job job = {.run = run,
                    .work = draw_pieces,
                    .context = &all,
                    .end = pieces,
                    .grain = PIECES_A_RUN,
                    .alone = pieces < WORTH_A_FORK};
    const rill_status status = all.pieces && all.drawers ? rill_job_run(&job) : RILL_ERR_NO_MEMORY;
    for (uint32_t i = 0; all.drawers && i < run->team; i++)
        if (all.drawers[i]) rill_chain_close(&all.drawers[i]->chain);
    for (size_t i = 0; i < pieces && !status; i++) {
        memcpy(s->keys + s->count, all.pieces[i].keys, all.pieces[i].count * sizeof *s->keys);
        s->count += all.pieces[i].count;
    }
    free(all.drawers);
    free(all.pieces);
    return status;
}

/* Five standard deviations of the median's ordinal in an independent sample. */
static int64_t margin_of(const sample *s) {
    return (int64_t)(2.5 * sqrt((double)s->count));
}

/* Puts in their places the greatest key, and those a margin from each ordinal. */
static void order(sample *s, const rill_ordinals *ordinals) {
    enum { FEW_ORDINALS = 2 * RILL_FEW_RANGES };
    if (ordinals->count > FEW_ORDINALS) {
        rill_sort_words(s->keys, s->count);
        return;
    }
    const int64_t margin = margin_of(s);
    int64_t places[2 * FEW_ORDINALS + 1] = {(int64_t)s->count - 1};
    size_t count = 1;
    for (size_t i = 0; i < ordinals->count; i++) {
        if (ordinals->places[i] >= margin) places[count++] = ordinals->places[i] - margin;
        if (ordinals->places[i] + margin < places[0])
            places[count++] = ordinals->places[i] + margin;
    }
    rill_sort_words(places, count);
    rill_select_words(s->keys, s->count, places, count);
}

/* Puts a range around each ordinal of the ordered sample, and joins those that meet. */
static void surround(rill_census *census, const sample *s, const rill_ordinals *ordinals) {
    const int64_t margin = margin_of(s);
    const rill_bounds all = rill_all_keys(s->kind);
    rill_key_range *const ranges = census->ranges;
    size_t count = 0;
    for (size_t i = 0; i < ordinals->count; i++) {
        const int64_t from = ordinals->places[i] - margin;
        const int64_t to = ordinals->places[i] + margin;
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
    const size_t pieces = rill_least(segment->extent / LEAST_STRATUM, MOST_PIECES);
    const bool bin_each = rill_number_size(kind) <= 2;
    census->ranges[0] = (rill_key_range){.keys = rill_all_keys(kind), .keep = !bin_each};
    census->range_count = 1;
    if (bin_each || !pieces) return RILL_OK;

    sample s = {kind, rill_malloc(pieces * PIECE, sizeof *s.keys), 0};
    rill_status status = s.keys ? draw(&s, run, segment, pieces) : RILL_ERR_NO_MEMORY;
    rill_ordinals ordinals = {0};
    if (!status && s.count) status = rill_ordinals_of(fractions, s.count, &ordinals);
    if (ordinals.count) order(&s, &ordinals);
    /* A NaN has no key, and makes the ranges of no account. */
    if (ordinals.count && !rill_key_is_nan(s.keys[s.count - 1], kind))
        surround(census, &s, &ordinals);
    rill_ordinals_free(&ordinals);
    free(s.keys);
    return status;
}
