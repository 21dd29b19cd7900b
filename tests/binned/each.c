/* Several results in one pass, and dot products, from every source of columns. */
#include "base/arith.h"
#include "tests/numeric/oracle.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 8, MOST = 2600 };

static const rill_op all_ops[WIDTH] = {RILL_OP_ARGMAX,   RILL_OP_SUM,   RILL_OP_MIN,
                                       RILL_OP_VARIANCE, RILL_OP_COUNT, RILL_OP_ARGMIN,
                                       RILL_OP_MEAN,     RILL_OP_MAX};

typedef struct row {
    double member[WIDTH];
} row;

typedef const row *rows;

static row table[MOST];

/* clang-format off */
RILL_INDEXED_WITH(row_at, row, i, rows, r) { return (*r)[i]; }
RILL_CELL_WITH(cell_at, row, 2, i, at, rows, r) { return (*r)[i]; }
RILL_MAPPER_WITH(row_of, int64_t, row, i, rows, r) { return (*r)[i]; }
RILL_MAPPER(same, double, double, x) { return x; }
RILL_PREDICATE(odd, int64_t, i) { return i % 2; }
RILL_KEY(one_group, row, int32_t, r) { return 7; }
/* clang-format on */

static double from_summary(rill_op op, rill_summary s) {
    switch (op) {
    case RILL_OP_SUM: return s.sum;
    case RILL_OP_MEAN: return s.mean;
    case RILL_OP_VARIANCE: return s.variance;
    case RILL_OP_MIN: return s.min;
    case RILL_OP_MAX: return s.max;
    case RILL_OP_ARGMIN: return (double)s.argmin;
    case RILL_OP_ARGMAX: return (double)s.argmax;
    default: return (double)s.count;
    }
}

/* Fills the table, and says what rational arithmetic makes of its first n rows. */
static void fill_table(uint64_t *seed, size_t n, double want[WIDTH]) {
    for (size_t k = 0; k < WIDTH; k++) {
        double *const column = random_numbers(seed, RILL_F64, n);
        for (size_t i = 0; i < n; i++) table[i].member[k] = column[i];
        want[k] = from_summary(all_ops[k], oracle_summary(column, RILL_F64, n));
        free(column);
    }
}

enum { ARRAY, TABULATED, MAPPED, BOXED, OLD_BINARY, SOURCES };

static rill_stream table_from(int source, size_t n) {
    static const rows first = table;
    const size_t length = n % 13 ? n : 13;
    const rill_box box = {sizeof box, 2, {n / length, length}, {0, 0}, {n / length, length}};
    rill_indexed old = *row_at;
    old.struct_size = offsetof(rill_indexed, private_tag);
    rill_stream s;
    switch (source) {
    case ARRAY: return rill_of(table, n, RILL_TYPE(row));
    case TABULATED: return rill_tabulate(n, row_at, &first);
    case BOXED: return rill_tabulate_box(&box, cell_at, &first);
    case OLD_BINARY: return rill_tabulate(n, &old, &first);
    default: s = rill_range(0, (int64_t)n); return *rill_map(&s, row_of, &first);
    }
}

static void check_all(const double *got, const double *want, size_t n) {
    for (size_t k = 0; k < n; k++) CHECK_BITS(got[k], want[k]);
}

TEST(each_op_is_exact_from_every_source) {
    static const size_t lengths[] = {1, 7, 13 * 5, 512, 13 * 79, MOST};
    uint64_t seed = 31;
    for (size_t i = 0; i < RILL_LENGTH(lengths); i++) {
        double want[WIDTH], got[WIDTH];
        fill_table(&seed, lengths[i], want);
        FOR_ISAS(isa) FOR_THREADS(t) for (int source = 0; source < SOURCES; source++) {
            rill_stream s = table_from(source, lengths[i]);
            if (t % 2) rill_grain(&s, 100);
            CHECK_OK(rill_reduce_each(on_threads(&s, t), all_ops, got, WIDTH));
            check_all(got, want, WIDTH);
        }
    }
}

TEST(records_of_any_width_are_read_by_column) {
    uint64_t seed = 32;
    enum { ROWS = 531, WIDEST = 19 };
    double *const data = random_numbers(&seed, RILL_F64, (size_t)ROWS * WIDEST);
    for (size_t width = 1; width <= WIDEST; width++) {
        double column[ROWS], want[WIDEST], got[WIDEST];
        rill_op ops[WIDEST];
        for (size_t k = 0; k < width; k++) {
            for (size_t i = 0; i < ROWS; i++) column[i] = data[i * width + k];
            ops[k] = all_ops[(k + width) % WIDTH];
            want[k] = from_summary(ops[k], oracle_summary(column, RILL_F64, ROWS));
        }
        FOR_ISAS(isa) {
            rill_stream s = rill_of(data, ROWS, (rill_type){RILL_RECORD, 8, 8 * width});
            CHECK_OK(rill_reduce_each(&s, ops, got, width));
            check_all(got, want, width);
        }
    }
    free(data);
}

static void check_extremes(const double *x, size_t n) {
    static const rill_op ends[] = {RILL_OP_MIN, RILL_OP_MAX, RILL_OP_ARGMIN, RILL_OP_ARGMAX};
    rill_summary want;
    rill_stream s = rill_of_f64(x, n);
    CHECK_OK(rill_summarize(&s, &want));
    FOR_ISAS(isa) for (size_t k = 0; k < RILL_LENGTH(ends); k++) {
        double got;
        s = rill_of_f64(x, n);
        CHECK_OK(rill_reduce_each(&s, ends + k, &got, 1));
        CHECK_BITS(got, from_summary(ends[k], want));
    }
}

TEST(extremes_see_every_nan_and_the_sign_of_zero) {
    static const double backgrounds[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY};
    static const double odd_ones[] = {0.0, -0.0, NAN, -NAN, 0x1p-1074, -0x1p-1074};
    static const size_t lengths[] = {1, 3, 4, 9, 64, 77, 1100};
    static double x[1100];
    uint64_t seed = 33;
    for (size_t b = 0; b < RILL_LENGTH(backgrounds); b++)
        for (size_t o = 0; o < RILL_LENGTH(odd_ones); o++)
            for (size_t l = 0; l < 3 * RILL_LENGTH(lengths); l++) {
                const size_t n = lengths[l / 3];
                for (size_t i = 0; i < n; i++) x[i] = backgrounds[b];
                x[l % 3 == 0 ? 0 : l % 3 == 1 ? n - 1 : random_below(&seed, n)] = odd_ones[o];
                check_extremes(x, n);
            }
}

TEST(no_elements_are_no_failure) {
    const double want[WIDTH] = {NAN, 0, NAN, NAN, 0, NAN, NAN, NAN};
    double got[WIDTH];
    rill_stream s = rill_of(table, 0, RILL_TYPE(row));
    CHECK_OK(rill_reduce_each(&s, all_ops, got, WIDTH));
    check_all(got, want, WIDTH);
}

TEST(positions_outlast_a_filter_and_must_fit_a_double) {
    const rows first = table;
    double got[WIDTH];
    memset(table, 0, sizeof table);
    table[600].member[0] = 9;
    table[1001].member[0] = 5;
    rill_stream s = rill_range(0, MOST);
    rill_map(rill_filter(&s, odd, NULL), row_of, &first);
    CHECK_OK(rill_reduce_each(&s, all_ops, got, WIDTH));
    CHECK_BITS(got[0], 1001);
    CHECK_BITS(got[4], MOST / 2.0);
    CHECK_BITS(got[5], 1);

    const double one = 1;
    for (uint64_t past = 0; past < 2; past++) {
        s = rill_of_strided(&one, ((size_t)1 << 53) + 2, 0, RILL_TYPE(double));
        rill_skip(&s, ((uint64_t)1 << 53) + past);
        got[0] = -1;
        const rill_status status = rill_reduce_each(&s, all_ops, got, 1);
        CHECK_FAILS(status, past ? RILL_ERR_OVERFLOW : RILL_OK, past ? "9007199254740993" : "");
        CHECK_BITS(got[0], past ? -1 : 0x1p53);
    }
}

TEST(ops_that_make_no_sense_are_named) {
    double got[2];
    rill_stream s = rill_of(table, 1, RILL_TYPE(rill_pair));
    CHECK_FAILS(rill_reduce_each(&s, (rill_op[]){RILL_OP_SUM, RILL_OP_DOT}, got, 2),
                RILL_ERR_ARGUMENT, "op 1 takes pairs");
    s = rill_of(table, 1, RILL_TYPE(rill_pair));
    CHECK_FAILS(rill_reduce_each(&s, (rill_op[]){(rill_op)256, RILL_OP_SUM}, got, 2),
                RILL_ERR_ARGUMENT, "op 0 is 256");
    s = rill_of(table, 1, RILL_TYPE(row));
    CHECK_FAILS(rill_reduce_each(&s, all_ops, got, 2), RILL_ERR_TYPE, "records of 2 doubles");
}

static double wanted[WIDTH];

static rill_status grouped_in_parts(int threads) {
    rill_partial *parts[2] = {NULL, NULL};
    rill_array bytes = {0};
    rill_groups groups;
    rill_status status = RILL_OK;
    for (uint64_t k = 0; k < 2 && !status; k++) {
        rill_stream s = table_from(TABULATED, 700);
        rill_collector *const c = rill_reducing_each(all_ops, WIDTH);
        status = rill_collect_partial(rill_shard(on_threads(&s, threads), k, 2),
                                      rill_grouping_by(one_group, NULL, c), &parts[k]);
    }
    if (!status) status = rill_partial_encode(parts[1], &bytes);
    if (!status) status = rill_partial_absorb(parts[0], bytes.data, bytes.count);
    rill_array_free(&bytes);
    rill_partial_free(parts[1]);
    if (status) {
        rill_partial_free(parts[0]);
        return status;
    }
    status = rill_partial_finish(parts[0], &groups, sizeof groups);
    if (status) return status;
    check_all(groups.values, wanted, WIDTH);
    rill_groups_free(&groups);
    return RILL_OK;
}

static rill_status from_each_source(int threads) {
    rill_status status = RILL_OK;
    for (int source = 0; source < SOURCES && !status; source++) {
        double got[WIDTH];
        rill_stream s = table_from(source, 700);
        status = rill_reduce_each(rill_grain(on_threads(&s, threads), 300), all_ops, got, WIDTH);
        if (!status) check_all(got, wanted, WIDTH);
    }
    return status;
}

TEST(it_groups_and_merges_and_any_allocation_may_fail) {
    fill_table(&(uint64_t){34}, 700, wanted);
    fail_each_allocation(grouped_in_parts);
    fail_each_allocation(from_each_source);
}

TEST(a_part_of_other_ops_is_refused) {
    rill_partial *parts[2];
    rill_array bytes;
    for (size_t k = 0; k < 2; k++) {
        rill_stream s = rill_of_f64(table->member, 3);
        const rill_op op = k ? RILL_OP_MIN : RILL_OP_MAX;
        CHECK_OK(rill_collect_partial(&s, rill_reducing_each(&op, 1), &parts[k]));
    }
    CHECK_OK(rill_partial_encode(parts[1], &bytes));
    CHECK_FAILS(rill_partial_absorb(parts[0], bytes.data, bytes.count), RILL_ERR_FORMAT,
                "other ops");
    rill_array_free(&bytes);
    for (size_t k = 0; k < 2; k++) rill_partial_free(parts[k]);
}

TEST(a_team_shares_the_work_and_must_agree_on_the_ops) {
    double want[WIDTH], got[3][WIDTH];
    rill_status agreed[3], differed[3];
    int team = 0;
    fill_table(&(uint64_t){37}, MOST, want);
#pragma omp parallel num_threads(3)
    {
        const int me = omp_get_thread_num();
        const rill_op op = me ? RILL_OP_MIN : RILL_OP_MAX;
        double extreme;
        rill_stream s = table_from(TABULATED, MOST);
        agreed[me] = rill_reduce_each(rill_team(&s), all_ops, got[me], WIDTH);
        s = rill_of_f64(table->member, WIDTH);
        differed[me] = rill_reduce_each(rill_team(&s), &op, &extreme, 1);
        if (!me) team = omp_get_num_threads();
    }
    for (int t = 0; t < team; t++) {
        CHECK_OK(agreed[t]);
        check_all(got[t], want, WIDTH);
        CHECK_INT(differed[t], team > 1 ? RILL_ERR_ARGUMENT : RILL_OK);
    }
}

static rill_status all_ones(const void *ctx, size_t first, size_t n, void *out) {
    (void)ctx, (void)first;
    for (size_t i = 0; i < n * WIDTH; i++) ((double *)out)[i] = 1;
    return RILL_OK;
}

TEST(a_descriptor_that_was_changed_loses_its_extra_loops) {
    const rows first = table;
    rill_indexed copied = *row_at;
    rill_indexed unset;
    memset(&unset, 0xa5, sizeof unset);
    for (size_t isa = 0; isa < RILL_ISA_COUNT; isa++) copied.batch[isa] = all_ones;
    memcpy(&unset, &copied, offsetof(rill_indexed, private_tag));
    memset(table, 0, sizeof table);
    for (int k = 0; k < 2; k++) {
        double got[WIDTH];
        rill_stream s = rill_tabulate(100, k ? &unset : &copied, &first);
        CHECK_OK(rill_sum_each(&s, got, WIDTH));
        CHECK_BITS(got[WIDTH - 1], 100);
    }
}

typedef struct counters {
    double *visits;
} counters;

RILL_INDEXED_WITH(visiting, rill_pair, i, counters, c) {
    c->visits[i] += 1;
    return (rill_pair){c->visits[i], (double)i};
}

TEST(a_body_may_update_arrays_as_it_goes) {
    enum { N = 300000 };
    const counters c = {calloc(N, sizeof(double))};
    double turn = 0;
    FOR_THREADS(t) {
        double got[2];
        rill_stream s = rill_tabulate(N, visiting, &c);
        rill_follow(on_threads(&s, t), c.visits, sizeof(double));
        CHECK_OK(rill_sum_each(&s, got, 2));
        CHECK_BITS(got[0], N * ++turn);
        CHECK_BITS(got[1], N * (N - 1.0) / 2);
    }
    free(c.visits);
}

RILL_INDEXED_WITH(raised, double, i, counters, c) {
    return c->visits[i] += 1;
}

TEST(a_zip_reads_its_first_side_before_the_second_changes_it) {
    double x[1000], got;
    for (size_t i = 0; i < RILL_LENGTH(x); i++) x[i] = 1;
    const counters c = {x};
    rill_stream before = rill_of_f64(x, RILL_LENGTH(x));
    rill_stream after = rill_tabulate(RILL_LENGTH(x), raised, &c);
    rill_stream s = rill_zip(&before, &after);
    CHECK_OK(rill_dot(&s, &got));
    CHECK_BITS(got, 2000);
}

static double oracle_dot(const double *x, const double *y, size_t n) {
    mpq_t sum, a, b;
    mpq_inits(sum, a, b, NULL);
    for (size_t i = 0; i < n; i++) {
        mpq_set_d(a, x[i]);
        mpq_set_d(b, y[i]);
        mpq_mul(a, a, b);
        mpq_add(sum, sum, a);
    }
    const double rounded = oracle_round(sum);
    mpq_clears(sum, a, b, NULL);
    return rounded;
}

/* As two arrays, with a side mapped, and with a side whose batches are shorter than the other's. */
static void check_dots(const double *x, const double *y, size_t n) {
    const rill_box halves = {sizeof halves, 2, {2, n / 2 + 1}, {0, 0}, {2, n / 2}};
    double *const padded = calloc(n + 2, sizeof *padded);
    for (size_t i = 0; i < n; i++) padded[i + (i >= n / 2)] = y[i];
    const double want = oracle_dot(x, y, n);
    double got;
    FOR_ISAS(isa) {
        CHECK_OK(rill_dot_f64(x, y, n, &got));
        CHECK_BITS(got, want);
        for (int way = 0; way < 3; way++) {
            rill_stream a = rill_of_f64(x, n);
            rill_stream b =
                way == 2 ? rill_of_box(padded, &halves, RILL_TYPE(double)) : rill_of_f64(y, n);
            rill_stream s = rill_zip(way == 1 ? rill_map(&a, same, NULL) : &a, &b);
            CHECK_OK(rill_dot(on_threads(&s, way), &got));
            CHECK_BITS(got, want);
        }
    }
    free(padded);
}

TEST(dots_of_arrays_are_exact) {
    uint64_t seed = 35;
    for (size_t n = 2; n < 5000; n = (n * 3 + 2) / 4 * 2 + 2) {
        double *const x = random_numbers(&seed, RILL_F64, n);
        double *const y = random_numbers(&seed, RILL_F64, n);
        check_dots(x, y, n);
        /* Ordinary data, which the quick way takes, and then data whose middle misleads it. */
        for (size_t i = 0; i < n; i++) x[i] = random_double(&seed, 1015, 1025);
        for (size_t i = 0; i < n; i++) y[i] = random_double(&seed, 1015, 1025);
        check_dots(x, y, n);
        check_dots(x, x, n);
        x[0] *= 0x1p45;
        y[n - 1] *= 0x1p-70;
        check_dots(x, y, n);
        free(x);
        free(y);
    }
}

TEST(dots_of_floats_are_exact) {
    enum { N = 3000 };
    uint64_t seed = 36;
    float *const x = random_numbers(&seed, RILL_F32, N);
    float *const y = random_numbers(&seed, RILL_F32, N);
    static double wide_x[N], wide_y[N];
    for (size_t i = 0; i < N; i++) wide_x[i] = x[i], wide_y[i] = y[i];
    double got;
    FOR_ISAS(isa) {
        CHECK_OK(rill_dot_f32(x, y, N, &got));
        CHECK_BITS(got, oracle_dot(wide_x, wide_y, N));
    }
    free(x);
    free(y);
}

TEST(dots_at_the_ends_of_the_range) {
    static const struct {
        double x[3], y[3], want;
    } cases[] = {
        {{1e300, 1e300, 1}, {1e300, -1e300, 3}, 3},
        {{0x1p-1000, 1, -1}, {0x1p-70, 1, 1}, 0x1p-1070},
        {{INFINITY, 1, 1}, {0, 1, 1}, NAN},
        {{INFINITY, 1, 1}, {-2, 1, 1}, -INFINITY},
        {{1, NAN, 1}, {1, 1, 1}, NAN},
    };
    enum { N = 200 };
    for (size_t c = 0; c < RILL_LENGTH(cases); c++) {
        double x[N], y[N], got;
        for (size_t i = 0; i < N; i++) x[i] = i % 2 ? 1 : -1, y[i] = i > 3;
        memcpy(x, cases[c].x, sizeof cases[c].x);
        memcpy(y, cases[c].y, sizeof cases[c].y);
        FOR_ISAS(isa) {
            CHECK_OK(rill_dot_f64(x, y, N, &got));
            CHECK_BITS(got, cases[c].want);
        }
    }
    double none;
    CHECK_OK(rill_dot_f64(NULL, NULL, 0, &none));
    CHECK_BITS(none, 0);
}

static rill_status small_dots(int threads) {
    const double x[] = {1, 2, 3};
    const float y[] = {4, 5, 6};
    double got[3];
    rill_stream a = rill_of_f64(x, 3);
    rill_stream b = rill_of_f64(x, 2);
    rill_stream s = rill_zip(&a, &b);
    rill_status status = rill_dot(on_threads(&s, threads), got);
    if (!status) status = rill_dot_f64(x, x, 3, got + 1);
    if (!status) status = rill_dot_f32(y, y, 3, got + 2);
    if (!status) check_all(got, (double[]){5, 14, 77}, 3);
    return status;
}

TEST(any_allocation_of_a_dot_may_fail) {
    fail_each_allocation(small_dots);
}
