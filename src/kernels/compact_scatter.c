/* A block of terms goes through the sums a level at a time, until nothing is left of it. */
#include "kernels/compact_scatter.h"

#include "kernels/kernels.h"

#include <math.h>

enum {
    AT_ONCE = 256,
    FEW = 16, /* terms, which are not worth a kernel */
    RUN = 24  /* terms in a row for one sum, which are worth a block of their own */
};

static inline void *place_of(rill_levels_at to, size_t i) {
    return to.stride ? to.first + to.ids[i] * to.stride : to.first;
}

static rill_status add_singly(rill_levels_at sums, const double *x, size_t n) {
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) status = rill_compact_add(place_of(sums, i), x[i]);
    return status;
}

/* Terms on their way through spills. Each pass keeps those of which something is left, without a
 * branch on that, which would be mispredicted. */
typedef struct leftovers {
    size_t count;
    rill_compact *sum[AT_ONCE];
    double term[AT_ONCE];
} leftovers;

static inline size_t keep(leftovers *l, size_t kept, rill_compact *sum, double term) {
    l->sum[kept] = sum;
    l->term[kept] = term;
    return kept + (fabs(term) > 0);
}

/* Adds them to two levels of their spills, or straight to the wide number of one that has it. */
static rill_status add_to_pairs(leftovers *l, size_t first) {
    const size_t count = l->count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        rill_compact *const s = l->sum[i];
        const double x = l->term[i];
        if (s->spill && s->spill->wide) {
            rill_wide_add_double(s->spill->wide, x);
            continue;
        }
        if (s->spill) {
            double *const level = s->spill->level + first;
            const double upper = level[0] + x;
            const double error = RILL_ADDITION_ERROR(level[0], x, upper);
            const double lower = level[1] + error;
            const double rest = RILL_ADDITION_ERROR(level[1], error, lower);
            if (!isnan(rest)) {
                level[0] = upper;
                level[1] = lower;
                kept = keep(l, kept, s, rest);
                continue;
            }
        }
        const rill_status status = rill_compact_add_slowly(s, x);
        if (status) return status;
    }
    l->count = kept;
    return RILL_OK;
}

static rill_status add_to_spills(rill_levels_at sums, const double *x, size_t n) {
    leftovers l;
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) kept = keep(&l, kept, place_of(sums, i), x[i]);
    l.count = kept;
    /* NOLINTNEXTLINE(*.NullDereference): `kept` grows by 1 at most for each that is written. */
    for (size_t i = 0; i < kept; i++) __builtin_prefetch(l.sum[i]->spill);
    rill_status status = RILL_OK;
    for (size_t first = 0; first < RILL_SPILL_LEVELS && !status; first += 2)
        status = add_to_pairs(&l, first);
    for (size_t i = 0; i < l.count && !status; i++)
        status = rill_spill_add(&l.sum[i]->spill, l.term[i]);
    return status;
}

/* Clears the errors of sums that are rightly not finite. Returns false if one overflowed. */
static bool clear_nans(const double *x, const double *before, size_t n, double *errors) {
    for (size_t i = 0; i < n; i++) {
        if (!isnan(errors[i])) continue;
        if (isfinite(x[i]) && isfinite(before[i])) return false;
        errors[i] = 0;
    }
    return true;
}

/* After an overflow, which this gives as RILL_LEFT_NAN, the levels are as they were. */
static rill_left add_to_level(rill_levels_at to, const double *x, size_t n, double *errors,
                              rill_ahead *ahead) {
    _Alignas(RILL_CACHE_LINE) double before[AT_ONCE];
    const rill_left left = rill_kernels()->add_to_levels(to, x, n, before, errors, ahead);
    if (left != RILL_LEFT_NAN) return left;
    if (clear_nans(x, before, n, errors)) return RILL_LEFT_ERRORS;
    while (n--) *(double *)place_of(to, n) = before[n];
    return RILL_LEFT_NAN;
}

static rill_status add_block(rill_levels_at sums, const double *x, size_t n, rill_ahead *ahead) {
    static const size_t offsets[] = {offsetof(rill_compact, high), offsetof(rill_compact, low)};
    _Alignas(RILL_CACHE_LINE) double errors[RILL_LENGTH(offsets)][AT_ONCE];
    if (n < FEW) return add_singly(sums, x, n);
    for (size_t level = 0; level < RILL_LENGTH(offsets); level++) {
        const rill_levels_at to = {sums.first + offsets[level], sums.stride, sums.ids};
        const rill_left left = add_to_level(to, x, n, errors[level], ahead);
        if (left == RILL_LEFT_NOTHING) return RILL_OK;
        if (left == RILL_LEFT_NAN) return add_singly(sums, x, n);
        x = errors[level];
    }
    return add_to_spills(sums, x, n);
}

static rill_levels_at sums_from(const rill_scatterer *s, size_t component, size_t i) {
    return (rill_levels_at){(char *)s->first + component * sizeof(rill_compact), s->stride,
                            s->stride ? s->ids + i : NULL};
}

/* How many of the first n elements, in a row, go to one sum. */
static size_t run_length(const uint32_t *ids, size_t n) {
    if (n < RUN || ids[0] != ids[RUN - 1]) return 0;
    size_t length = 1;
    while (length < n && ids[length] == ids[0]) length++;
    return length;
}

static rill_status add(const rill_adder *self, size_t component, const double *terms, size_t n) {
    const rill_scatterer *const s = (const rill_scatterer *)self;
    rill_status status = RILL_OK;
    for (size_t at = 0, count = 0; at < n && !status; at += count) {
        rill_ahead share = rill_ahead_share(s->ahead, rill_divide_up(n - at, AT_ONCE));
        rill_levels_at sums = sums_from(s, component, at);
        count = rill_least(n - at, AT_ONCE);
        const size_t run = sums.stride ? run_length(sums.ids, count) : 0;
        if (run >= RUN) {
            sums = (rill_levels_at){.first = place_of(sums, 0)};
            count = run;
        }
        status = add_block(sums, terms + at, count, &share);
    }
    return status;
}

static rill_spill **spill(const rill_adder *self, size_t i) {
    rill_compact *const sum = place_of(sums_from((const rill_scatterer *)self, 0, 0), i);
    return &sum->spill;
}

rill_scatterer rill_scatterer_for(rill_compact *first, size_t stride, const uint32_t *ids,
                                  rill_ahead *ahead) {
    return (rill_scatterer){{add, spill}, first, stride, ids, ahead};
}
