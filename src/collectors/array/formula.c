#include "collectors/array/formula.h"

#include "containers/scratch.h"
#include "kernels/compact_scatter.h"
#include "kernels/kernels.h"
#include "kernels/key.h"

#include <inttypes.h>
#include <math.h>

#define SIGN ((uint64_t)1 << 63)

static uint64_t *count_in(const rill_formula *f, const void *cell) {
    return (uint64_t *)(void *)((rill_compact *)cell + f->sums);
}

/* Shorter numbers are compared as the doubles that they equal. */
static rill_kind scored_kind(const rill_formula *f) {
    return f->kind == RILL_I64 || f->kind == RILL_U64 ? f->kind : RILL_F64;
}

void rill_formula_score(const rill_formula *f, const void *in, size_t n, uint64_t *out,
                        rill_ahead *ahead) {
    const rill_kernel_table *const k = rill_kernels();
    if (scored_kind(f) != f->kind) {
        k->to_doubles(in, f->kind, n, (double *)(void *)out);
        in = out;
    }
    k->to_scores(in, scored_kind(f), n, f->greatest, out, ahead);
}

static double value_of(const rill_formula *f, uint64_t score) {
    const uint64_t rising = f->greatest ? score : ~score;
    const int64_t key = (int64_t)(rising ^ SIGN);
    if (f->kind == RILL_U64) return (double)rising;
    if (f->kind == RILL_I64) return (double)key;
    double value = NAN;
    if (!rill_key_is_nan(key, RILL_F64)) rill_key_store(key, RILL_F64, &value);
    return value;
}

static uint64_t integer_of(const rill_formula *f, uint64_t score) {
    const uint64_t rising = f->greatest ? score : ~score;
    if (f->kind == RILL_U64) return rising;
    return f->kind == RILL_I64 ? rising ^ SIGN : (uint64_t)(int64_t)value_of(f, score);
}

rill_status rill_formula_add(const rill_formula *f, const rill_adder *products,
                             const rill_adder *plain, const void *x, const double *y, size_t n) {
    const rill_status status =
        f->sums > f->components ? rill_add_numbers(plain, f->pairs ? y : x, f->kind, n) : RILL_OK;
    if (status || !f->components) return status;
    return f->pairs ? rill_add_products(products, x, y, n)
                    : rill_add_squares(products, x, f->kind, n);
}

typedef struct unzipped {
    _Alignas(RILL_CACHE_LINE) double x[RILL_BATCH_MAX];
    double y[RILL_BATCH_MAX];
} unzipped;

static rill_status scatter_sums(const rill_formula *f, rill_compact *first, const uint32_t *ids,
                                const rill_batch *batch, rill_worker *worker) {
    const size_t size = rill_cell_size(f);
    const size_t n = batch->count;
    const rill_scatterer products = rill_scatterer_for(first, size, ids, &worker->ahead);
    const rill_scatterer plain =
        rill_scatterer_for(first + f->components, size, ids, &worker->ahead);
    if (!f->pairs) return rill_formula_add(f, &products.base, &plain.base, batch->data, NULL, n);
    rill_scratch *const scratch = rill_scratch_borrow(worker, 1, RILL_TYPE(unzipped));
    if (!scratch) return RILL_ERR_NO_MEMORY;
    unzipped *const u = scratch->data;
    rill_kernels()->unzip(batch->data, 2, n, u->x, u->y, &worker->ahead);
    const rill_status status = rill_formula_add(f, &products.base, &plain.base, u->x, u->y, n);
    rill_scratch_return(worker, scratch);
    return status;
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    const rill_formula *const f = (const rill_formula *)c;
    const size_t n = batch->count;
    const rill_status status = f->sums ? scatter_sums(f, states, ids, batch, worker) : RILL_OK;
    if (f->extreme)
        for (size_t i = 0; i < n; i++)
            rill_best_add((rill_best *)states + ids[i], ((const rill_best *)batch->data)[i]);
    if (!f->counts) return status;
    char *const counts = (char *)count_in(f, states);
    for (size_t i = 0; i < n; i++) ++*(uint64_t *)(void *)(counts + ids[i] * stride);
    return status;
}

static inline rill_status merge_sum(rill_compact *to, rill_compact *from) {
    if (!to->spill && to->high == 0 && to->low == 0) {
        *to = *from;
        from->spill = NULL;
        return RILL_OK;
    }
    if (from->spill || from->low != 0) return rill_compact_merge(to, from);
    return rill_compact_add(to, from->high);
}

rill_status rill_formula_merge(const rill_formula *f, void *to, void *from, size_t n) {
    const size_t size = rill_cell_size(f);
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n * size && !status; at += size) {
        void *const left = (char *)to + at;
        void *const right = (char *)from + at;
        if (f->extreme) rill_best_add(left, *(const rill_best *)right);
        if (f->counts) *count_in(f, left) += *count_in(f, right);
        for (size_t k = 0; k < f->sums && !status; k++)
            status = merge_sum((rill_compact *)left + k, (rill_compact *)right + k);
    }
    return status;
}

void rill_formula_free(const rill_formula *f, void *cells, size_t n) {
    const size_t size = rill_cell_size(f);
    for (size_t k = 0; k < f->sums; k++)
        for (size_t at = 0; at < n * size; at += size) {
            rill_compact *const sum = (rill_compact *)(void *)((char *)cells + at) + k;
            if (!sum->spill) continue;
            rill_spill_free(sum->spill);
            sum->spill = NULL;
        }
}

static rill_status round_extremes(const rill_formula *f, const rill_best *cells, size_t n,
                                  double *out) {
    for (size_t i = 0; i < n; i++) {
        const uint64_t position = ~cells[i].place;
        if (f->integer)
            memcpy(out + i, &(uint64_t){cells[i].place ? integer_of(f, cells[i].score) : 0},
                   sizeof *out);
        else if (!cells[i].place)
            out[i] = NAN;
        else if (!f->locates)
            out[i] = value_of(f, cells[i].score);
        else if (position <= (uint64_t)1 << 53)
            out[i] = (double)position;
        else
            return rill_fail(RILL_ERR_OVERFLOW,
                             "a result is the position %" PRIu64 ", which is past 2^53", position);
    }
    return RILL_OK;
}

static inline double round_one(const rill_formula *f, const rill_compact *sums) {
    const uint64_t n = f->counts ? *count_in(f, sums) : 0;
    switch (f->op) {
    case RILL_OP_COUNT: return (double)n;
    case RILL_OP_MEAN: return n ? rill_compact_mean(sums, n) : NAN;
    case RILL_OP_VARIANCE: return n ? rill_compact_variance(sums, sums + f->components, n) : NAN;
    case RILL_OP_WEIGHTED_MEAN: return rill_compact_ratio(sums, sums + f->components);
    default: return rill_compact_round(sums, f->sums);
    }
}

rill_status rill_formula_round(const rill_formula *f, const void *cells, size_t n, double *out) {
    if (f->extreme) return round_extremes(f, cells, n, out);
    for (size_t i = 0; i < n; i++)
        out[i] = round_one(f, (const void *)((const char *)cells + i * rill_cell_size(f)));
    return RILL_OK;
}

void rill_formula_save(const rill_formula *f, const void *cells, size_t n, rill_encoder *out) {
    for (size_t i = 0; i < n && !out->status; i++) {
        const void *const cell = (const char *)cells + i * rill_cell_size(f);
        const rill_best *const best = cell;
        if (f->counts) rill_put_u64(out, *count_in(f, cell));
        if (f->components) rill_put_compact(out, cell, f->components);
        if (f->sums > f->components)
            rill_put_compact(out, (const rill_compact *)cell + f->components, 1);
        if (f->extreme) rill_put_u64(out, best->place);
        if (f->extreme && best->place) rill_put_u64(out, best->score);
    }
}

void rill_formula_load(const rill_formula *f, void *cells, size_t n, rill_decoder *in) {
    for (size_t i = 0; i < n && !in->status; i++) {
        void *const cell = (char *)cells + i * rill_cell_size(f);
        if (f->counts) rill_get_add_count(in, count_in(f, cell));
        if (f->components) rill_get_add_products(in, cell);
        if (f->sums > f->components) rill_get_add_compact(in, (rill_compact *)cell + f->components);
        const uint64_t place = f->extreme ? rill_get_u64(in) : 0;
        if (place) rill_best_add(cell, (rill_best){rill_get_u64(in), place});
    }
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    return rill_formula_merge((const rill_formula *)c, left, right, 1);
}

static void destroy(const rill_collector *c, void *state) {
    rill_formula_free((const rill_formula *)c, state, 1);
}

rill_status rill_formula_make(rill_formula *f, rill_op op) {
    static const rill_collector_ops plain = {.scatter = scatter, .combine = combine};
    static const rill_collector_ops owning = {
        .scatter = scatter, .combine = combine, .destroy = destroy};
    if ((uint32_t)op > RILL_OP_INTEGER_MAX)
        return rill_fail(RILL_ERR_ARGUMENT, "the op is %d, which is no rill_op", (int)op);
    f->op = op;
    f->pairs = op == RILL_OP_DOT || op == RILL_OP_WEIGHTED_MEAN;
    f->counts = op == RILL_OP_MEAN || op == RILL_OP_VARIANCE || op == RILL_OP_COUNT;
    f->locates = op == RILL_OP_ARGMIN || op == RILL_OP_ARGMAX;
    f->integer = op == RILL_OP_INTEGER_MIN || op == RILL_OP_INTEGER_MAX;
    f->extreme = f->locates || f->integer || op == RILL_OP_MIN || op == RILL_OP_MAX;
    f->greatest = op == RILL_OP_MAX || op == RILL_OP_ARGMAX || op == RILL_OP_INTEGER_MAX;
    f->components = f->pairs || op == RILL_OP_VARIANCE ? RILL_PRODUCT_COMPONENTS : 0;
    f->sums = f->components + !(f->extreme || op == RILL_OP_COUNT || op == RILL_OP_DOT);
    f->base.ops = f->sums ? &owning : &plain;
    f->base.many = true;
    f->base.merging = RILL_MERGE_ANY_ORDER;
    f->base.counts_only = op == RILL_OP_COUNT;
    f->base.state = RILL_TYPE(rill_best);
    if (!f->extreme)
        f->base.state.size = f->sums * sizeof(rill_compact) + f->counts * sizeof(uint64_t);
    return RILL_OK;
}

void rill_formula_bind(rill_formula *f, rill_kind kind) {
    f->kind = f->pairs ? RILL_F64 : kind;
    f->base.input = f->extreme ? RILL_TYPE(rill_best)
                    : f->pairs ? RILL_TYPE(rill_pair)
                               : rill_numeric_type(kind);
}
