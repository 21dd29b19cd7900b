/* Adding a swath of elements to a tile. */
#include "collectors/array/tile.h"
#include "kernels/kernels.h"

#include <string.h>

enum {
    /* The wholes of a batch have an exact sum in units of 2^(e - 1065), where e is the greatest
     * biased exponent. So have the fractions, if the least exponent is no further below it. */
    ANCHOR_ABOVE = 10,
    WIDEST_RANGE = 34,
    GREATEST_ANCHORED = 2000,
    LONG_ROW = 24 /* worth a call of a kernel */
};

_Static_assert(RILL_BATCH_MAX <= 1 << ANCHOR_ABOVE, "a batch's sums are exact");

/* One sum of each cell of a swath, in all of its parts. */
typedef struct adder {
    rill_adder base;
    rill_tile *tile;
    size_t sum;
    const rill_swath *swath;
    rill_tile_room *room;
    rill_ahead *ahead;
} adder;

static void *plane_of(const adder *a, size_t part, size_t word) {
    return rill_tile_plane(a->tile, (a->sum + part) * RILL_SUM_PLANES + word,
                           a->swath->cell - a->tile->first);
}

/* Adds n terms of any kind to cell j of the swath. */
static rill_status add_one_by_one(const adder *a, size_t part, size_t j, const double *terms,
                                  size_t n) {
    double *const high = (double *)plane_of(a, part, RILL_HIGH_PLANE) + j;
    double *const low = (double *)plane_of(a, part, RILL_LOW_PLANE) + j;
    rill_spill **const spill = (rill_spill **)plane_of(a, part, RILL_SPILL_PLANE) + j;
    rill_compact sum = {*high, *low, *spill};
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) status = rill_compact_add(&sum, terms[i]);
    *high = sum.high;
    *low = sum.low;
    *spill = sum.spill;
    a->tile->spilled |= sum.spill != NULL;
    return status;
}

/* The n terms are rows as wide as the swath has cells. */
static rill_status add_rows(const adder *a, size_t part, const void *in, rill_terms terms,
                            size_t n) {
    const size_t width = a->swath->cells;
    double *const rest = a->room->rest;
    if (!rill_kernels()->add_across(plane_of(a, part, RILL_HIGH_PLANE),
                                    plane_of(a, part, RILL_LOW_PLANE), in, terms,
                                    n == width ? 1 : n / width, width, rest, a->ahead))
        return RILL_OK;
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n; at += width)
        for (size_t j = 0; j < width && !status; j++)
            if (rest[at + j] != 0) status = add_one_by_one(a, part, j, rest + at + j, 1);
    return status;
}

static rill_status add_across(const rill_adder *self, size_t part, const double *terms, size_t n) {
    return add_rows((const adder *)self, part, terms, RILL_TERMS_F64, n);
}

static rill_status add_along_slowly(const adder *a, size_t part, const double *terms) {
    const uint16_t *const ends = a->swath->ends;
    rill_status status = RILL_OK;
    for (size_t j = 0, at = 0; j < a->swath->cells && !status; at = ends[j++])
        status = add_one_by_one(a, part, j, terms + at, ends[j] - at);
    return status;
}

static double anchor_for(int64_t greatest) {
    const uint64_t bits = (uint64_t)(greatest + ANCHOR_ABOVE) << 52 | (uint64_t)1 << 51;
    double anchor;
    memcpy(&anchor, &bits, sizeof anchor);
    return anchor;
}

/* Each round adds the wholes of every row. Once the fractions are narrow enough they are added too,
 * and until then they are the next round's terms. */
static rill_status add_along(const rill_adder *self, size_t part, const double *terms, size_t n) {
    const adder *const a = (const adder *)self;
    const rill_kernel_table *const k = rill_kernels();
    const size_t rows = a->swath->cells;
    rill_tile_room *const room = a->room;
    for (;; terms = room->peeled) {
        const rill_bounds seen = k->exponents(terms, RILL_TERMS_F64, n);
        if (seen.least > seen.greatest) return RILL_OK;
        if (seen.greatest > GREATEST_ANCHORED) return add_along_slowly(a, part, terms);
        const double anchor = anchor_for(seen.greatest);
        k->sum_rows(terms, a->swath->ends, rows, anchor, room->wholes, room->fractions, a->ahead);
        const rill_status status = add_across(self, part, room->wholes, rows);
        if (status) return status;
        if (seen.greatest - seen.least <= WIDEST_RANGE)
            return add_across(self, part, room->fractions, rows);
#pragma omp simd
        for (size_t i = 0; i < n; i++) room->peeled[i] = terms[i] - ((terms[i] + anchor) - anchor);
    }
}

static rill_spill **spill_of(const rill_adder *self, size_t i) {
    const adder *const a = (const adder *)self;
    const uint16_t *const ends = a->swath->ends;
    size_t j = ends ? 0 : i % a->swath->cells;
    for (size_t step = RILL_BATCH_MAX / 2; ends && step; step /= 2)
        if (j + step < a->swath->cells && ends[j + step - 1] <= i) j += step;
    a->tile->spilled = true;
    return (rill_spill **)plane_of(a, 0, RILL_SPILL_PLANE) + j;
}

static size_t kept_in(const uint8_t *mask, size_t n) {
    if (n >= LONG_ROW) return rill_kernels()->count_kept(mask, n);
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) kept += mask[i] != 0;
    return kept;
}

static void count(uint64_t *counts, const rill_swath *swath, const uint8_t *mask) {
    const uint16_t *const ends = swath->ends;
    if (!ends)
        rill_kernels()->count_across(counts, mask, swath->count / swath->cells, swath->cells);
    for (size_t j = 0, at = 0; ends && j < swath->cells; at = ends[j++])
        counts[j] += mask ? kept_in(mask + at, ends[j] - at) : ends[j] - at;
}

static uint64_t top_score(const uint64_t *scores, size_t n) {
    if (n >= LONG_ROW)
        return (uint64_t)rill_kernels()
                   ->key_bounds(scores, RILL_U64, n, &(rill_ahead){0})
                   .greatest ^
               (uint64_t)1 << 63;
    uint64_t top = 0;
    for (size_t i = 0; i < n; i++) top = rill_most(top, scores[i]);
    return top;
}

/* A position with no element has the score 0, but so may the least integer. */
static void add_extremes(const rill_formula *f, uint64_t *scores, uint64_t *places,
                         const rill_swath *swath, const rill_strip *strip) {
    const uint64_t *const in = (const void *)strip->x;
    const uint8_t *const mask = strip->mask;
    const uint16_t *const ends = swath->ends;
    for (size_t at = 0; !ends && at < swath->count; at += swath->cells)
        rill_kernels()->best_across(scores, places, in + at, mask ? mask + at : NULL, swath->cells,
                                    rill_place_of(f, strip->position + at), f->locates);
    for (size_t j = 0, at = 0; ends && j < swath->cells; at = ends[j++]) {
        const uint64_t top = top_score(in + at, ends[j] - at);
        if (top < scores[j]) continue;
        while ((f->locates || !top) && at < ends[j] && (in[at] != top || (mask && !mask[at]))) at++;
        if (at == ends[j]) continue;
        rill_best best = {scores[j], places[j]};
        rill_best_add(&best, (rill_best){top, rill_place_of(f, strip->position + at)});
        scores[j] = best.score;
        places[j] = best.place;
    }
}

rill_status rill_tile_add(const rill_formula *f, rill_tile *t, const rill_swath *swath,
                          const rill_strip *strip, rill_tile_room *room, rill_ahead *ahead) {
    const size_t slot = swath->cell - t->first;
    rill_tile_reach(t, slot, slot + swath->cells);
    if (f->extreme)
        add_extremes(f, rill_tile_plane(t, 0, slot), rill_tile_plane(t, 1, slot), swath, strip);
    if (f->counts) count(rill_tile_plane(t, f->sums * RILL_SUM_PLANES, slot), swath, strip->mask);
    if (!f->sums) return RILL_OK;
    const adder products = {
        {swath->ends ? add_along : add_across, spill_of}, t, 0, swath, room, ahead};
    adder plain = products;
    plain.sum = f->parts;
    if (!f->parts && !swath->ends && f->kind == RILL_F32)
        return add_rows(&plain, 0, strip->x, RILL_TERMS_F32, swath->count);
    return rill_formula_add(f, &products.base, &plain.base, strip->x, strip->y, swath->count);
}
