/* Adding to a tile: a swath of elements, or another tile. */
#include "collectors/array/tile.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum {
    /* The wholes of a batch have an exact sum in units of 2^(e - 1065), where e is the greatest
     * biased exponent. So have the fractions, if the least exponent is no further below it. */
    ANCHOR_ABOVE = 10,
    WIDEST_RANGE = 34,
    GREATEST_ANCHORED = 2000,
    SHORT_ROW = 8, /* rows of up to this length are turned into columns */
    LONG_ROW = 24, /* worth a call of a kernel */
    WIDE_ROW = 32  /* of floats across, likewise */
};

_Static_assert(RILL_BATCH_MAX <= 1 << ANCHOR_ABOVE, "a batch's sums are exact");

/* One sum of each cell of a swath, in all of its components. */
typedef struct adder {
    rill_adder base;
    rill_tile *tile;
    size_t sum;
    const rill_swath *swath;
    rill_tile_room *room;
    double *rest; /* room for as many terms as are added at once, with slack */
    rill_ahead *ahead;
} adder;

static void *plane_of(const adder *a, size_t component, size_t word) {
    return rill_tile_plane(a->tile, (a->sum + component) * RILL_SUM_PLANES + word,
                           a->swath->cell - a->tile->first);
}

/* One component of the sum of cell j of the swath, which must be put back. */
static inline rill_compact take_out(const adder *a, size_t component, size_t j) {
    return (rill_compact){((double *)plane_of(a, component, RILL_HIGH_PLANE))[j],
                          ((double *)plane_of(a, component, RILL_LOW_PLANE))[j],
                          ((rill_spill **)plane_of(a, component, RILL_SPILL_PLANE))[j]};
}

static inline void put_back(const adder *a, size_t component, size_t j, rill_compact sum) {
    ((double *)plane_of(a, component, RILL_HIGH_PLANE))[j] = sum.high;
    ((double *)plane_of(a, component, RILL_LOW_PLANE))[j] = sum.low;
    ((rill_spill **)plane_of(a, component, RILL_SPILL_PLANE))[j] = sum.spill;
    a->tile->spilled |= sum.spill != NULL;
}

static rill_status add_one_by_one(const adder *a, size_t component, size_t j, const double *terms,
                                  size_t n) {
    rill_compact sum = take_out(a, component, j);
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) status = rill_compact_add(&sum, terms[i]);
    put_back(a, component, j, sum);
    return status;
}

/* The n terms are rows as wide as the swath has cells. */
static rill_status add_across(const rill_adder *self, size_t component, const double *terms,
                              size_t n) {
    const adder *const a = (const adder *)self;
    const size_t width = a->swath->cells;
    if (!rill_kernels()->add_across(plane_of(a, component, RILL_HIGH_PLANE),
                                    plane_of(a, component, RILL_LOW_PLANE), terms,
                                    n == width ? 1 : n / width, width, a->rest, a->ahead))
        return RILL_OK;
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n; at += width)
        for (size_t j = 0; j < width && !status; j++)
            if (a->rest[at + j] != 0) status = add_one_by_one(a, component, j, a->rest + at + j, 1);
    return status;
}

static rill_status add_along_slowly(const adder *a, size_t component, const double *terms) {
    const uint16_t *const ends = a->swath->ends;
    rill_status status = RILL_OK;
    for (size_t j = 0, at = 0; j < a->swath->cells && !status; at = ends[j++])
        status = add_one_by_one(a, component, j, terms + at, ends[j] - at);
    return status;
}

/* Term k of the row from `begin` up to `end`, or 0 if it is shorter. */
static double term_of(const double *terms, size_t begin, size_t end, size_t k) {
    return begin + k < end ? terms[begin + k] : 0;
}

/* Turns two terms of every row at a time into columns, and adds those across. */
static rill_status add_short_rows(const rill_adder *self, size_t component, const double *terms,
                                  size_t n) {
    const adder *const a = (const adder *)self;
    const size_t rows = a->swath->cells;
    const size_t length = a->swath->length;
    const uint16_t *const ends = a->swath->ends;
    double *const columns[] = {a->room->wholes, a->room->fractions};
    rill_status status = RILL_OK;
    for (size_t done = 0; done < length && !status; done += 2) {
        const size_t k = rill_least(done, length - 2);
        rill_kernels()->unzip(terms + ends[0] + k, length, rows - 2, columns[0] + 1, columns[1] + 1,
                              a->ahead);
        for (size_t c = done - k; c < 2 && !status; c++) {
            columns[c][0] = term_of(terms, 0, ends[0], k + c);
            columns[c][rows - 1] = term_of(terms, ends[rows - 2], n, k + c);
            status = add_across(self, component, columns[c], rows);
        }
    }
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
static rill_status add_along(const rill_adder *self, size_t component, const double *terms,
                             size_t n) {
    const adder *const a = (const adder *)self;
    const rill_kernel_table *const k = rill_kernels();
    const size_t rows = a->swath->cells;
    rill_tile_room *const room = a->room;
    for (;; terms = room->peeled) {
        const rill_bounds seen = k->exponents(terms, RILL_TERMS_F64, n);
        if (seen.least > seen.greatest) return RILL_OK;
        if (seen.greatest > GREATEST_ANCHORED) return add_along_slowly(a, component, terms);
        const double anchor = anchor_for(seen.greatest);
        k->sum_rows(terms, a->swath->ends, rows, anchor, room->wholes, room->fractions, a->ahead);
        const rill_status status = add_across(self, component, room->wholes, rows);
        if (status) return status;
        if (seen.greatest - seen.least <= WIDEST_RANGE)
            return add_across(self, component, room->fractions, rows);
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

static inline void add_best(uint64_t *score, uint64_t *place, rill_best other) {
    rill_best best = {*score, *place};
    rill_best_add(&best, other);
    *score = best.score;
    *place = best.place;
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
        add_best(scores + j, places + j, (rill_best){top, rill_place_of(f, strip->position + at)});
    }
}

/* What the first level cannot take of a row is added as any other numbers are. */
static rill_status add_floats(rill_tile *t, const rill_swath *swath, const float *in,
                              rill_tile_room *room, rill_ahead *ahead) {
    double *const high = rill_tile_plane(t, RILL_HIGH_PLANE, swath->cell - t->first);
    const size_t width = swath->cells;
    rill_status status = RILL_OK;
    for (size_t at = 0; at < swath->count && !status; at += width) {
        const size_t done = rill_kernels()->add_floats_across(high, in + at, width, ahead);
        if (done == width) continue;
        const rill_swath rest = {.cell = swath->cell + done, .cells = width - done};
        const adder a = {{add_across, spill_of}, t, 0, &rest, room, room->rest, ahead};
        status = rill_add_numbers(&a.base, in + at + done, RILL_F32, rest.cells);
    }
    return status;
}

rill_status rill_tile_add(const rill_formula *f, rill_tile *t, const rill_swath *swath,
                          const rill_strip *strip, rill_tile_room *room, rill_ahead *ahead) {
    const size_t slot = swath->cell - t->first;
    rill_tile_reach(t, slot, slot + swath->cells);
    if (f->extreme)
        add_extremes(f, rill_tile_plane(t, 0, slot), rill_tile_plane(t, 1, slot), swath, strip);
    if (f->counts) count(rill_tile_plane(t, f->sums * RILL_SUM_PLANES, slot), swath, strip->mask);
    if (!f->sums) return RILL_OK;
    if (f->kind == RILL_F32 && f->sums == 1 && !swath->ends && swath->cells >= WIDE_ROW)
        return add_floats(t, swath, (const void *)strip->x, room, ahead);
    const bool short_rows = swath->length && swath->length <= SHORT_ROW && swath->cells > SHORT_ROW;
    const rill_adder way = {!swath->ends ? add_across
                            : short_rows ? add_short_rows
                                         : add_along,
                            spill_of};
    const adder products = {way, t, 0, swath, room, room->rest, ahead};
    const adder plain = {way, t, f->components, swath, room, room->rest, ahead};
    return rill_formula_add(f, &products.base, &plain.base, strip->x, strip->y, swath->count);
}

/* Adds one component of the sums of `from` in the swath. */
static rill_status merge_component(const adder *to, const adder *from, size_t component) {
    const size_t n = to->swath->cells;
    const double *const high = plane_of(from, component, RILL_HIGH_PLANE);
    double *const low = plane_of(from, component, RILL_LOW_PLANE);
    rill_spill *const *const spills = plane_of(from, component, RILL_SPILL_PLANE);
#pragma omp simd
    for (size_t j = 0; j < n; j++) low[j] = isfinite(high[j]) ? low[j] : 0;
    rill_status status = add_across(&to->base, component, high, n);
    if (!status) status = add_across(&to->base, component, low, n);
    for (size_t j = 0; from->tile->spilled && j < n && !status; j++) {
        if (!spills[j]) continue;
        rill_compact sum = take_out(to, component, j);
        status = rill_compact_merge(&sum, &(rill_compact){.spill = spills[j]});
        put_back(to, component, j, sum);
    }
    return status;
}

rill_status rill_tile_merge(const rill_formula *f, rill_tile *to, rill_tile *from) {
    enum { AT_ONCE = 512 };
    double rest[AT_ONCE + RILL_CACHE_LINE];
    rill_ahead none = {0};
    rill_swath swath = {0};
    const adder own = {.tile = to, .swath = &swath, .rest = rest, .ahead = &none};
    const adder other = {.tile = from, .swath = &swath};
    rill_status status = RILL_OK;
    for (size_t slot = from->low; slot < from->high && !status; slot += AT_ONCE) {
        swath.cell = from->first + slot;
        swath.cells = rill_least(from->high - slot, AT_ONCE);
        rill_tile_reach(to, slot, slot + swath.cells);
        for (size_t component = 0; component < f->sums && !status; component++)
            status = merge_component(&own, &other, component);
    }
    uint64_t *const first = rill_tile_plane(to, f->sums * RILL_SUM_PLANES, 0);
    const uint64_t *const second = rill_tile_plane(from, f->sums * RILL_SUM_PLANES, 0);
    const size_t pitch = to->pitch;
    const size_t end = from->high;
    for (size_t j = from->low; f->counts && j < end; j++) first[j] += second[j];
    for (size_t j = from->low; f->extreme && j < end; j++)
        add_best(first + j, first + pitch + j, (rill_best){second[j], second[pitch + j]});
    return status;
}
