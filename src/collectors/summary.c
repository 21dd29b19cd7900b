#include "base/fpenv.h"
#include "collectors/extremes.h"
#include "collectors/numeric.h"
#include "collectors/one_by_one.h"
#include "kernels/compact_scatter.h"
#include "kernels/key.h"

#include <math.h>

typedef struct moments {
    uint64_t count;
    rill_extremes extremes;
    rill_int128 integer_sum; /* joins `sum` at the finish */
    rill_exact sum;
    rill_exact squares;
} moments;

/* Each pass prefetches in rough proportion to the time that it takes. */
static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    moments *const m = state;
    const rill_kind kind = c->input.kind;
    rill_ahead *const ahead = &worker->ahead;
    rill_ahead share = rill_ahead_share(ahead, 4);
    m->count += batch->count;
    rill_extremes_add(&m->extremes, batch, kind, true, &share);
    if (rill_is_integer(kind)) {
        m->integer_sum +=
            rill_kernels()->sum_integers(batch->data, kind, batch->count, &m->squares.total, ahead);
        return RILL_OK;
    }
    share = rill_ahead_share(ahead, 4);
    rill_exact_add(&m->sum, batch->data, kind, batch->count, &share);
    /* With an infinity the variance is NaN, whatever the squares. */
    if (!m->sum.total.special)
        rill_exact_add_squares(&m->squares, batch->data, kind, batch->count, ahead);
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    (void)c;
    moments *const a = left;
    const moments *const b = right;
    a->count += b->count;
    a->integer_sum += b->integer_sum;
    rill_extremes_merge(&a->extremes, &b->extremes);
    rill_wide_merge(&a->sum.total, &b->sum.total);
    rill_wide_merge(&a->squares.total, &b->squares.total);
    return RILL_OK;
}

/* Returns the extreme as a double, and also writes it to `integer` if it is one. */
static double extreme_value(rill_extreme extreme, rill_kind kind, rill_i128 *integer) {
    if (rill_is_float(kind)) {
        union {
            float f32;
            double f64;
        } value;
        rill_extreme_store(extreme, kind, &value);
        return kind == RILL_F32 ? value.f32 : value.f64;
    }
    const rill_int128 bias = (rill_int128)!rill_is_signed(kind) << (8 * rill_number_size(kind) - 1);
    *integer = rill_i128_from(extreme.key + bias);
    return (double)(extreme.key + bias);
}

static void describe(const moments *m, rill_summary *s) {
    const rill_wide *const sum = &m->sum.total;
    const rill_wide *const squares = &m->squares.total;
    s->sum = rill_wide_round(sum);
    s->mean = rill_wide_quotient(sum, m->count);
    s->variance = rill_wide_comoment(squares, sum, sum, m->count, m->count);
    if (m->count > 1)
        s->sample_variance = rill_wide_comoment(squares, sum, sum, m->count, m->count - 1);
    if (!isnan(s->variance)) s->stddev = sqrt(s->variance);
    if (!isnan(s->sample_variance)) s->sample_stddev = sqrt(s->sample_variance);
    s->min = extreme_value(m->extremes.least, s->kind, &s->integer_min);
    s->max = extreme_value(m->extremes.greatest, s->kind, &s->integer_max);
    s->argmin = m->extremes.least.position;
    s->argmax = m->extremes.greatest.position;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    moments *const m = state;
    rill_summary *const s = result;
    *s = (rill_summary){.count = m->count,
                        .mean = NAN,
                        .variance = NAN,
                        .sample_variance = NAN,
                        .stddev = NAN,
                        .sample_stddev = NAN,
                        .min = NAN,
                        .max = NAN,
                        .argmin = UINT64_MAX,
                        .argmax = UINT64_MAX,
                        .kind = c->input.kind,
                        .integer_sum = rill_i128_from(m->integer_sum)};
    if (m->count == 0) return RILL_OK;
    rill_wide_add_scaled(&m->sum.total, m->integer_sum, 0);
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    describe(m, s);
    rill_fpenv_leave(&saved);
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const moments *const m = state;
    rill_put_u64(out, m->count);
    rill_extremes_save(&m->extremes, out);
    if (rill_is_integer(c->input.kind))
        rill_put_i128(out, m->integer_sum);
    else
        rill_put_wide(out, &m->sum.total);
    rill_put_wide(out, &m->squares.total);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    moments *const m = state;
    rill_get_add_count(in, &m->count);
    rill_extremes_load(&m->extremes, in);
    if (rill_is_integer(c->input.kind))
        rill_get_add_i128(in, &m->integer_sum);
    else
        rill_get_add_wide(in, &m->sum.total);
    rill_get_add_wide(in, &m->squares.total);
}

/* The state when there is one for each group. It becomes the other only to finish. */
typedef struct small_moments {
    rill_int128 integer_sum; /* in place of `sum` */
    rill_compact sum;
    rill_compact squares[RILL_PRODUCT_COMPONENTS];
    rill_extremes extremes;
    uint64_t count;
} small_moments;

static rill_status scatter_small(const rill_collector *c, void *states, size_t stride,
                                 const uint32_t *ids, const rill_batch *batch,
                                 rill_worker *worker) {
    small_moments *const first = states;
    const rill_kind kind = c->input.kind;
    const size_t n = batch->count;
    for (size_t i = 0; i < n; i++) {
        small_moments *const m = (small_moments *)((char *)states + ids[i] * stride);
        m->count++;
        if (rill_is_integer(kind)) m->integer_sum += rill_integer_at(batch->data, kind, i);
    }
    rill_extremes_scatter(&first->extremes, stride, ids, batch, kind);
    const rill_scatterer squares = rill_scatterer_for(first->squares, stride, ids, &worker->ahead);
    const rill_status status = rill_add_squares(&squares.base, batch->data, kind, n);
    if (status || rill_is_integer(kind)) return status;
    return rill_compact_scatter(&first->sum, stride, ids, batch->data, kind, n, &worker->ahead);
}

static rill_status combine_small(const rill_collector *c, void *left, void *right) {
    (void)c;
    small_moments *const a = left;
    const small_moments *const b = right;
    a->count += b->count;
    a->integer_sum += b->integer_sum;
    rill_extremes_merge(&a->extremes, &b->extremes);
    rill_status status = rill_compact_merge(&a->sum, &b->sum);
    for (size_t i = 0; i < RILL_PRODUCT_COMPONENTS && !status; i++)
        status = rill_compact_merge(&a->squares[i], &b->squares[i]);
    return status;
}

static void widen(const small_moments *small, moments *m) {
    *m = (moments){
        .count = small->count, .extremes = small->extremes, .integer_sum = small->integer_sum};
    rill_compact_widen(&small->sum, 1, &m->sum.total);
    rill_compact_widen(small->squares, RILL_PRODUCT_COMPONENTS, &m->squares.total);
}

static rill_status finish_small(const rill_collector *c, void *state, void *result) {
    moments m;
    widen(state, &m);
    return finish(c, &m, result);
}

static void save_small(const rill_collector *c, void *state, rill_encoder *out) {
    moments m;
    widen(state, &m);
    save(c, &m, out);
}

static void load_small(const rill_collector *c, void *state, rill_decoder *in) {
    small_moments *const m = state;
    rill_get_add_count(in, &m->count);
    rill_extremes_load(&m->extremes, in);
    if (rill_is_integer(c->input.kind))
        rill_get_add_i128(in, &m->integer_sum);
    else
        rill_get_add_compact(in, &m->sum);
    rill_get_add_products(in, m->squares);
}

static void destroy_small(const rill_collector *c, void *state) {
    (void)c;
    small_moments *const m = state;
    rill_spill_free(m->sum.spill);
    for (size_t i = 0; i < RILL_PRODUCT_COMPONENTS; i++) rill_spill_free(m->squares[i].spill);
}

static const rill_collector_ops small_ops = {.name = "summarizing",
                                             .accumulate = rill_accumulate_by_scatter,
                                             .scatter = scatter_small,
                                             .combine = combine_small,
                                             .save = save_small,
                                             .load = load_small,
                                             .finish = finish_small,
                                             .destroy = destroy_small};

static rill_status bind(rill_collector *c) {
    c->positions = true;
    if (c->many) c->ops = &small_ops;
    return rill_bind_numeric(c, c->many ? RILL_TYPE(small_moments) : RILL_TYPE(moments),
                             RILL_TYPE(rill_summary));
}

rill_collector *rill_summarizing(void) {
    static const rill_collector_ops ops = {.name = "summarizing",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = finish};
    return rill_collector_plain(&ops);
}
