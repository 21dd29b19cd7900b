#include "collectors/quantiles/narrow.h"
#include "tests/order/samples.h"

#include <float.h>
#include <math.h>

enum { MOST = 41, SMALL_ROOM = 64 };

static double modelled(const sample *x, double fraction) {
    const double at = fraction * (SAMPLE_SIZE - 1);
    const double weight = at - floor(at);
    const double a = (double)x->rising[(size_t)at].value;
    const double b = (double)x->rising[(size_t)ceil(at)].value;
    return weight < 0.5 ? a + (b - a) * weight : b - (b - a) * (1 - weight);
}

static rill_status in_room(size_t room, rill_stream *s, const double *at, size_t n, double *out) {
    const size_t usual = rill_narrowing_room;
    rill_narrowing_room = room;
    const rill_status status = rill_quantiles(s, at, n, out);
    rill_narrowing_room = usual;
    return status;
}

static rill_status check(const sample *x, size_t room, size_t count, int threads) {
    double at[MOST] = {0.5, 1, 0};
    double got[MOST];
    uint64_t seed = room + (uint64_t)threads;
    for (size_t i = 3; i < count; i++) at[i] = random_unit(&seed);
    rill_stream s = rill_of(x->data, SAMPLE_SIZE, x->type);
    const rill_status status = in_room(room, on_threads(&s, threads), at, count, got);
    for (size_t i = 0; i < count && !status; i++) CHECK_BITS(got[i], modelled(x, at[i]));
    return status;
}

/* The rooms make it narrow to single keys, narrow and then keep, keep at once, and buffer. */
TEST(quantiles_match_a_sorted_model) {
    static const size_t rooms[] = {1, SMALL_ROOM, 1 << 14, 1 << 22};
    FOR_SAMPLES(x) FOR_THREADS(t) {
        for (size_t i = 0; i < 4; i++) {
            CHECK_OK(check(x, rooms[i], t % 2 ? 1 : 5, t));
            CHECK_OK(check(x, rooms[i], MOST, t));
        }
    }
}

/* In so little room, the collector of a team narrows too. */
static rill_status collect_in_room(size_t room, rill_stream *s, const double *at, size_t n,
                                   double *out) {
    const size_t usual = rill_narrowing_room;
    rill_narrowing_room = room;
    const rill_status status =
        rill_collect(s, rill_selecting_quantiles(at, n), out, n * sizeof *out);
    rill_narrowing_room = usual;
    return status;
}

static rill_status check_kept(const sample *x, size_t room, int threads) {
    const double at[] = {0.5, 0, 0.3333, 1};
    double got[4];
    rill_stream s = rill_of(x->data, SAMPLE_SIZE, x->type);
    const rill_status status =
        collect_in_room(room, rill_grain(on_threads(&s, threads), 1000), at, 4, got);
    for (size_t i = 0; i < 4 && !status; i++) CHECK_BITS(got[i], modelled(x, at[i]));
    return status;
}

/* In the larger room some workers' buffers never spill. */
TEST(a_team_narrows_among_what_it_has_kept) {
    FOR_SAMPLES(x) {
        CHECK_OK(check_kept(x, SMALL_ROOM, 2));
        CHECK_OK(check_kept(x, 1 << 14, 3));
    }
    CHECK_OK(check_kept(sample_of(RILL_F32, RANDOM), 1 << 14, 64));
    CHECK_OK(check_kept(sample_of(RILL_I64, CLUSTERED), 1 << 14, 200));
}

typedef struct spoiler {
    atomic_long *calls;
    int64_t at;
} spoiler;

RILL_MAPPER_WITH(spoiled, int64_t, float, x, spoiler, s) {
    ++*s->calls;
    return x == s->at ? NAN : (float)x;
}

TEST(a_kernel_before_quantiles_runs_once_an_element) {
    static const int64_t places[] = {-1, 0, 4000, SAMPLE_SIZE - 1};
    for (size_t i = 0; i < 4; i++) FOR_THREADS(t) {
            atomic_long calls = 0;
            double median = 0;
            const spoiler context = {&calls, places[i]};
            rill_stream s = rill_range(0, SAMPLE_SIZE);
            rill_map(rill_grain(on_threads(&s, t), 500), spoiled, &context);
            CHECK_OK(in_room(1 << 12, &s, &(double){0.5}, 1, &median));
            CHECK_BITS(median, i ? NAN : 4500);
            CHECK_INT(calls, SAMPLE_SIZE);
        }
}

static double quantile_of(const double *x, size_t n, double at) {
    double buffered = -1;
    double reread = -1;
    rill_stream s = rill_of_f64(x, n);
    CHECK_OK(rill_collect(&s, rill_selecting_quantiles(&at, 1), &buffered, sizeof buffered));
    s = rill_of_f64(x, n);
    CHECK_OK(in_room(1, &s, &at, 1, &reread));
    CHECK_BITS(reread, buffered);
    return buffered;
}

TEST(quantiles_of_special_values) {
    const double x[] = {1, 2, INFINITY};
    CHECK_BITS(quantile_of(x, 3, 0.25), 1.5);
    CHECK_BITS(quantile_of(x, 3, 0.5), 2);
    CHECK_BITS(quantile_of(x, 3, 0.75), INFINITY);
    CHECK_BITS(quantile_of(x, 3, 1), INFINITY);
    CHECK_BITS(quantile_of((double[]){-INFINITY, INFINITY}, 2, 0.5), NAN);
    CHECK_BITS(quantile_of((double[]){-DBL_MAX, DBL_MAX}, 2, 0.5), 0);
    static double many[SAMPLE_SIZE];
    many[777] = -NAN;
    CHECK_BITS(quantile_of(many, SAMPLE_SIZE, 0.5), NAN);
}

TEST(rereading_counts_what_is_dropped_once) {
    static double x[SAMPLE_SIZE];
    for (size_t i = 0; i < SAMPLE_SIZE; i++) x[i] = i % 2 ? NAN : (double)i;
    FOR_THREADS(t) {
        uint64_t dropped = 0;
        double median = 0;
        rill_stream s = rill_of_f64(x, SAMPLE_SIZE);
        rill_count_dropped(rill_drop_nan(on_threads(&s, t)), &dropped);
        CHECK_OK(in_room(1, &s, &(double){0.5}, 1, &median));
        CHECK_BITS(median, 4500);
        CHECK_INT(dropped, 4500);
    }
}

/* A source whose numbers have all grown whenever it is opened again. */
static int64_t drifting[SAMPLE_SIZE];

static rill_status drift(rill_reader *reader) {
    (void)reader;
    for (int64_t i = 0; i < SAMPLE_SIZE; i++) drifting[i] += i << 30;
    return RILL_OK;
}

static rill_status read_drifting(rill_reader *reader, size_t most, rill_batch *batch) {
    batch->data = drifting + reader->next;
    batch->count = most;
    reader->next += most;
    return RILL_OK;
}

TEST(data_that_change_between_readings_are_an_error) {
    static const rill_source_ops ops = {.name = "drifting",
                                        .reader_size = sizeof(rill_reader),
                                        .open = drift,
                                        .advance = read_drifting};
    double median;
    rill_stream s = rill_stream_from(rill_source_new(sizeof(rill_source), &ops, RILL_TYPE(int64_t),
                                                     RILL_FLAGS_ARRAY, SAMPLE_SIZE));
    CHECK_FAILS(in_room(1, &s, &(double){0.5}, 1, &median), RILL_ERR_IO, "changed");
}

static rill_status both_ways(int threads) {
    const sample *const x = sample_of(RILL_F64, RANDOM);
    rill_status status = check(x, SMALL_ROOM, 5, threads);
    if (!status) status = check_kept(x, 1 << 14, threads);
    return status ? status : check(x, rill_narrowing_room, 5, threads);
}

TEST(quantiles_survive_a_lack_of_memory) {
    fail_each_allocation(both_ways);
}

TEST(bad_requests_for_quantiles_are_refused) {
    double out;
    rill_stream s = rill_range(0, 0);
    CHECK_FAILS(rill_median(&s, &out), RILL_ERR_EMPTY, "median");
    CHECK_FAILS(rill_median(&s, &out), RILL_ERR_CONSUMED, "");
    s = rill_range(0, 3);
    CHECK_FAILS(rill_quantiles(&s, &(double){1.5}, 1, &out), RILL_ERR_ARGUMENT, "1.5");
    s = rill_range(0, 3);
    CHECK_FAILS(rill_quantiles(&s, &out, RILL_MAX_QUANTILES + 1, &out), RILL_ERR_LIMIT, "limit");
}
