/* Dot products, weighted means and covariances. Each keeps the first few of one list of sums. */
#include "collectors/columns.h"
#include "collectors/numeric.h"

#include <rill/moments.h>

#include <math.h>

enum { XY, Y, X, XX, YY, ALL };

static rill_status bind(rill_collector *c) {
    const bool all = ((const rill_accountant *)c)->sums == ALL;
    rill_accountant_bind(c, all ? RILL_TYPE(rill_pair_summary) : RILL_TYPE(double));
    return rill_collector_expect(c, RILL_TYPE(rill_pair), RILL_AS_DOUBLES);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const size_t sums = ((const rill_accountant *)c)->sums;
    rill_status status = RILL_OK;
    ((rill_account *)state)->count += batch->count;
    for (rill_batch rest = *batch; rest.count && !status;) {
        const rill_batch piece = rill_columns_take(&rest, sizeof(rill_pair), worker);
        size_t passes = sums * (1 + rill_divide_up(rest.count, RILL_ACCOUNT_BLOCK));
        rill_columns pair;
        rill_columns_read(&pair, &piece, 2, 0, worker, passes + 1);
        const double *const x = pair.first;
        const double *const y = pair.second;
        const double *const first[ALL] = {[XY] = x, [Y] = y, [X] = x, [XX] = x, [YY] = y};
        const double *const second[ALL] = {[XY] = y, [XX] = x, [YY] = y};
        for (size_t i = 0; i < sums && i < ALL && !status; i++) {
            rill_ahead share = rill_ahead_share(&worker->ahead, passes--);
            status = rill_account_add(c, state, i, first[i], second[i], piece.count, &share);
        }
    }
    return status;
}

static rill_status finish_dot(const rill_collector *c, void *state, void *result) {
    rill_wide room;
    *(double *)result = rill_wide_round(rill_account_sum(c, state, XY, &room));
    return RILL_OK;
}

static rill_status finish_mean(const rill_collector *c, void *state, void *result) {
    if (((const rill_account *)state)->count == 0) return rill_fail_empty();
    rill_wide room[2];
    *(double *)result = rill_wide_ratio(rill_account_sum(c, state, XY, room),
                                        rill_account_sum(c, state, Y, room + 1));
    return RILL_OK;
}

static double spread(const rill_wide *ab, const rill_wide *a, const rill_wide *b, uint64_t n,
                     uint64_t lost) {
    return n > lost ? rill_wide_comoment(ab, a, b, n, n - lost) : NAN;
}

static rill_status finish_summary(const rill_collector *c, void *state, void *result) {
    const uint64_t n = ((const rill_account *)state)->count;
    rill_wide room[ALL];
    const rill_wide *w[ALL];
    for (size_t i = 0; i < ALL; i++) w[i] = rill_account_sum(c, state, i, room + i);
    const rill_wide_pairs sums = {w[X], w[Y], w[XX], w[YY], w[XY], n};
    *(rill_pair_summary *)result =
        (rill_pair_summary){.count = n,
                            .mean_x = n ? rill_wide_quotient(sums.x, n) : NAN,
                            .mean_y = n ? rill_wide_quotient(sums.y, n) : NAN,
                            .variance_x = spread(sums.xx, sums.x, sums.x, n, 0),
                            .variance_y = spread(sums.yy, sums.y, sums.y, n, 0),
                            .covariance = spread(sums.xy, sums.x, sums.y, n, 0),
                            .sample_variance_x = spread(sums.xx, sums.x, sums.x, n, 1),
                            .sample_variance_y = spread(sums.yy, sums.y, sums.y, n, 1),
                            .sample_covariance = spread(sums.xy, sums.x, sums.y, n, 1),
                            .correlation = rill_wide_correlation(&sums)};
    return RILL_OK;
}

#define PAIR_OPS                                                             \
    .bind = bind, .accumulate = accumulate, .combine = rill_account_combine, \
    .save = rill_account_save, .load = rill_account_load, .destroy = rill_account_destroy

rill_collector *rill_summing_products(void) {
    static const rill_collector_ops ops = {"summing_products", PAIR_OPS, .finish = finish_dot};
    return rill_accountant_new(&ops, XY + 1);
}

rill_collector *rill_weighted_averaging(void) {
    static const rill_collector_ops ops = {"weighted_averaging", PAIR_OPS, .finish = finish_mean};
    return rill_accountant_new(&ops, Y + 1);
}

rill_collector *rill_summarizing_pairs(void) {
    static const rill_collector_ops ops = {"summarizing_pairs", PAIR_OPS, .finish = finish_summary};
    return rill_accountant_new(&ops, ALL);
}
