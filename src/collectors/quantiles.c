#include "collectors/quantiles.h"

#include "base/memory.h"
#include "collectors/numeric.h"
#include "kernels/key.h"
#include "kernels/sort/sort.h"

#include <math.h>

/* A quantile lies `weight` of the way from one rank to the next. */
typedef struct place {
    int64_t rank;
    double weight;
} place;

static place place_of(double fraction, uint64_t total) {
    const double last = (double)(total - 1);
    const double at = fraction * last;
    if (at >= last) return (place){(int64_t)(total - 1), 0};
    const int64_t rank = (int64_t)at;
    return (place){rank, fabs(at - (double)rank)};
}

rill_status rill_ranks_of(rill_fractions fractions, uint64_t total, rill_ranks *out) {
    *out = (rill_ranks){.total = total};
    if (!total) {
        (void)rill_fail_empty();
        return RILL_ERR_EMPTY;
    }
    const size_t most = 2 * fractions.count;
    int64_t *const places = rill_calloc(most, 2 * sizeof *places);
    if (!places) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < fractions.count; i++) {
        const place p = place_of(fractions.at[i], total);
        places[2 * i] = p.rank;
        places[2 * i + 1] = p.rank + (p.weight > 0);
    }
    rill_sort_words(places, most);
    size_t count = 1;
    for (size_t i = 1; i < most; i++)
        if (places[i] != places[count - 1]) places[count++] = places[i];
    *out = (rill_ranks){total, count, places, places + most};
    return RILL_OK;
}

void rill_ranks_free(rill_ranks *ranks) {
    free(ranks->places);
    *ranks = (rill_ranks){0};
}

static double value_of(int64_t key, rill_kind kind) {
    union {
        float f32;
        double f64;
    } number;
    if (rill_is_signed(kind)) return (double)key;
    if (rill_is_integer(kind))
        return (double)((uint64_t)key + ((uint64_t)1 << (8 * rill_number_size(kind) - 1)));
    rill_key_store(key, kind, &number);
    return kind == RILL_F32 ? number.f32 : number.f64;
}

static double value_at(const rill_ranks *ranks, rill_kind kind, int64_t rank) {
    size_t i = 0;
    for (size_t n = ranks->count; n > 1; n -= n / 2)
        if (ranks->places[i + n / 2] <= rank) i += n / 2;
    return value_of(ranks->keys[i], kind);
}

/* Going from the nearer end rounds as NumPy does. That needs a finite distance. */
static double between(double a, double b, double weight) {
    const double distance = b - a;
    if (isfinite(distance))
        return weight < 0.5 ? a + distance * weight : b - distance * (1 - weight);
    const double mix = weight > 0 ? a * (1 - weight) + b * weight : a;
    return isnan(mix) ? NAN : mix;
}

void rill_interpolate(rill_fractions fractions, const rill_ranks *ranks, rill_kind kind,
                      double *out) {
    for (size_t i = 0; i < fractions.count; i++) {
        if (!ranks) {
            out[i] = NAN;
            continue;
        }
        const place p = place_of(fractions.at[i], ranks->total);
        out[i] = between(value_at(ranks, kind, p.rank),
                         value_at(ranks, kind, p.rank + (p.weight > 0)), p.weight);
    }
}

typedef struct selecting {
    rill_collector base;
    size_t count;
    double at[];
} selecting;

typedef struct buffer {
    int64_t *words;
    size_t count;
    size_t capacity;
} buffer;

static rill_status bind(rill_collector *c) {
    const size_t count = ((const selecting *)c)->count;
    const rill_type doubles = {RILL_RECORD, _Alignof(double), count * sizeof(double)};
    return rill_bind_numeric(c, RILL_TYPE(buffer), count == 1 ? RILL_TYPE(double) : doubles);
}

/* Room for n more words, or null. */
static int64_t *extend(buffer *b, size_t n) {
    if (!rill_reserve(&b->words, &b->capacity, b->count + n, sizeof *b->words)) return NULL;
    b->count += n;
    return b->words + b->count - n;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)worker;
    int64_t *const to = extend(state, batch->count);
    if (!to) return RILL_ERR_NO_MEMORY;
    rill_active_sort_kernels()->to_words(batch->data, c->input.kind, 0, batch->count, to);
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    (void)c;
    const buffer *const other = right;
    if (!other->count) return RILL_OK;
    int64_t *const to = extend(left, other->count);
    if (!to) return RILL_ERR_NO_MEMORY;
    memcpy(to, other->words, other->count * sizeof *to);
    return RILL_OK;
}

static bool has_nan(const buffer *b, rill_kind kind) {
    if (!rill_is_float(kind)) return false;
    for (size_t i = 0; i < b->count; i++)
        if (b->words[i] == RILL_NAN_WORD) return true;
    return false;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const selecting *const s = (const selecting *)c;
    const rill_fractions fractions = {s->at, s->count};
    const buffer *const b = state;
    if (has_nan(b, c->input.kind)) {
        rill_interpolate(fractions, NULL, c->input.kind, result);
        return RILL_OK;
    }
    rill_ranks ranks;
    const rill_status status = rill_ranks_of(fractions, b->count, &ranks);
    if (!status) {
        rill_select_words(b->words, b->count, ranks.places, ranks.count);
        for (size_t i = 0; i < ranks.count; i++) ranks.keys[i] = b->words[ranks.places[i]];
        rill_interpolate(fractions, &ranks, c->input.kind, result);
    }
    rill_ranks_free(&ranks);
    return status;
}

static void destroy(const rill_collector *c, void *state) {
    (void)c;
    free(((buffer *)state)->words);
}

static rill_status check_fractions(const double *at, size_t count) {
    if (!count) return rill_fail(RILL_ERR_ARGUMENT, "there are no fractions");
    if (!at) return rill_fail(RILL_ERR_ARGUMENT, "the fractions are null");
    if (count > RILL_MAX_QUANTILES)
        return rill_fail(RILL_ERR_LIMIT, "%zu quantiles are more than the limit of %zu", count,
                         RILL_MAX_QUANTILES);
    for (size_t i = 0; i < count; i++)
        if (isnan(at[i]) || at[i] < 0 || at[i] > 1)
            return rill_fail(RILL_ERR_ARGUMENT, "the fraction %.17g is not from 0 to 1", at[i]);
    return RILL_OK;
}

rill_collector *rill_selecting_quantiles(const double *at, size_t count) {
    static const rill_collector_ops ops = {.name = "selecting_quantiles",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish,
                                           .destroy = destroy};
    const rill_status status = check_fractions(at, count);
    if (status) return rill_collector_named(rill_collector_failed(status), ops.name);
    selecting *const s = rill_collector_new(sizeof *s + count * sizeof *at, &ops);
    if (!s) return rill_collector_no_memory();
    s->count = count;
    memcpy(s->at, at, count * sizeof *at);
    return &s->base;
}

rill_collector *rill_selecting_median(void) {
    return rill_collector_named(rill_selecting_quantiles(&(double){0.5}, 1), "selecting_median");
}
