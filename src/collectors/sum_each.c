/* A sum for each double of a record. A batch is in the cache, so it is added a column at a time. */
#include "collectors/bank.h"
#include "collectors/numeric.h"

#include <rill/moments.h>

static rill_status bind(rill_collector *c) {
    const size_t n = ((const rill_banker *)c)->sums;
    if (n == 0) return rill_fail(RILL_ERR_ARGUMENT, "%s: there are no sums", c->name);
    if (n > RILL_MAX_SUMS)
        return rill_fail(RILL_ERR_LIMIT, "%s: %zu sums are more than the limit of %zu", c->name, n,
                         RILL_MAX_SUMS);
    if (c->input.size != n * sizeof(double) || c->input.align < _Alignof(double) ||
        rill_is_integer(c->input.kind))
        return rill_fail(RILL_ERR_TYPE, "%s takes records of %zu doubles but the stream holds %s",
                         c->name, n, rill_describe(c->input).text);
    rill_banker_bind(c, (rill_type){RILL_RECORD, _Alignof(double), c->input.size});
    return RILL_OK;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    _Alignas(RILL_CACHE_LINE) double column[RILL_BANK_BLOCK];
    const size_t width = ((const rill_banker *)c)->sums;
    size_t passes = rill_divide_up(batch->count, RILL_BANK_BLOCK) * width;
    rill_status status = RILL_OK;
    ((rill_bank *)state)->count += batch->count;
    for (size_t at = 0; at < batch->count && !status; at += RILL_BANK_BLOCK) {
        const size_t n = rill_least(batch->count - at, RILL_BANK_BLOCK);
        const double *const rows = (const double *)batch->data + at * width;
        for (size_t k = 0; k < width && !status; k++) {
            _Pragma("GCC unroll 8") for (size_t i = 0; i < n; i++) column[i] = rows[i * width + k];
            rill_ahead share = rill_ahead_share(&worker->ahead, passes--);
            status = rill_bank_add(c, state, k, column, NULL, n, &share);
        }
    }
    return status;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    for (size_t i = 0; i < ((const rill_banker *)c)->sums; i++) {
        rill_wide sum;
        rill_bank_read(c, state, i, &sum);
        ((double *)result)[i] = rill_wide_round(&sum);
    }
    return RILL_OK;
}

rill_collector *rill_summing_each(size_t n) {
    static const rill_collector_ops ops = {.name = "summing_each",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = rill_bank_combine,
                                           .save = rill_bank_save,
                                           .load = rill_bank_load,
                                           .finish = finish,
                                           .destroy = rill_bank_destroy};
    return rill_banker_new(&ops, n);
}
