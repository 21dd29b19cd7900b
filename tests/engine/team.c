/* rill_team: every thread of a region calls the terminal, and all get one outcome. */
#include "base/arith.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { N = 5003, MOST_THREADS = 8, VALUES = 4 };

static double data[N];

__attribute__((constructor)) static void fill_data(void) {
    uint64_t seed = 11;
    for (size_t i = 0; i < N; i++)
        data[i] = ldexp(random_unit(&seed) - 0.5, (int)random_below(&seed, 60));
}

typedef struct answer {
    rill_status status;
    char message[200];
    double value[VALUES];
} answer;

typedef rill_status errand(double *out);

static answer ask(errand *work) {
    answer a = {.value = {-1, -1, -1, -1}};
    a.status = work(a.value);
    if (a.status) (void)snprintf(a.message, sizeof a.message, "%s", rill_last_error());
    return a;
}

static bool same(const answer *a, const answer *b) {
    // NOLINTNEXTLINE: the bits are what must agree
    const bool same_bits = memcmp(a->value, b->value, sizeof a->value) == 0;
    return a->status == b->status && strcmp(a->message, b->message) == 0 && same_bits;
}

static void ask_all(errand *work, int threads, answer *answers) {
#pragma omp parallel num_threads(threads)
    answers[omp_get_thread_num()] = ask(work);
}

static answer ask_team(errand *work, int threads) {
    answer answers[MOST_THREADS] = {0};
    ask_all(work, threads, answers);
    for (int t = 1; t < threads; t++)
        CHECK_THAT(same(&answers[t], answers), "thread %d has %a (%s), thread 0 %a (%s)", t,
                   answers[t].value[0], answers[t].message, answers->value[0], answers->message);
    return answers[0];
}

/* The case in hand, which the threads only read. */
static size_t length;
static int variant;

static rill_stream numbers(void) {
    rill_stream s = rill_of_f64(data, length);
    return *rill_team(&s);
}

RILL_REDUCER(blend, double, a, b) {
    return a * 0.999 - b;
}
RILL_PREDICATE(is_large, double, x) {
    return x > 1e15;
}
RILL_LOOP(add_roughly, double, sum, begin, end) {
    for (size_t i = begin; i < end; i++) *sum += data[i];
}
RILL_COMBINER(add, double, left, right) {
    *left += *right;
}

enum { TERMINALS = 19 };

static rill_status any_terminal(double *out) {
    rill_stream s = numbers();
    rill_stream other = rill_of_f64(data, length);
    uint64_t whole = 0;
    bool yes = false;
    rill_status status;
    if (variant > 2) rill_close(&other);
    switch (variant) {
    case 0: return s = rill_zip(&other, &s), rill_dot(&s, out);
    case 1: return s = rill_concat(&s, &other), rill_mean(&s, out);
    case 2: {
        rill_total total = {0};
        rill_total_add(&total, 1);
        s = rill_zip(&s, &other);
        status = rill_total_add_stream(&total, &s);
        *out = rill_total_round(&total);
        return status;
    }
    case 3: return rill_sum_f64(&s, out);
    case 4: return rill_max(rill_limit(rill_skip(&s, 3), 4000), out, sizeof *out);
    case 5: return rill_reduce(&s, blend, NULL, NULL, out, sizeof *out);
    case 6: return rill_reduce(rill_grain(&s, 7), blend, NULL, data, out, sizeof *out);
    case 7: return rill_reduce(rill_sorted(&s), blend, NULL, NULL, out, sizeof *out);
    case 8: return rill_find_first(rill_filter(&s, is_large, NULL), out, sizeof *out);
    case 9: return rill_quantiles(&s, (const double[]){0.1, 0.5, 0.9}, 3, out);
    case 10: {
        rill_collector *const both[] = {rill_summing(), rill_minimizing()};
        return rill_collect(&s, rill_teeing(both, 2), out, 2 * sizeof *out);
    }
    case 11:
        rill_close(&s);
        s = rill_range(0, (int64_t)length);
        return rill_collect_range(rill_team(&s), add_roughly, add, NULL, out, sizeof *out);
    case 12: status = rill_argmin(&s, out, sizeof *out, &whole); break;
    case 13: status = rill_argmax(rill_distinct(&s), NULL, 0, &whole); break;
    case 14: status = rill_count(&s, &whole); break;
    case 15: status = rill_count(rill_filter(&s, is_large, NULL), &whole); break;
    case 16: {
        const rill_op ops[] = {RILL_OP_VARIANCE, RILL_OP_ARGMAX};
        rill_close(&s);
        s = rill_of(data, length / 2, RILL_TYPE(rill_pair));
        return rill_reduce_each(rill_team(&s), ops, out, 2);
    }
    case 17: status = rill_any_match(&s, is_large, NULL, &yes); break;
    default: status = rill_all_match(&s, is_large, NULL, &yes); break;
    }
    out[1] = (double)(whole + yes);
    return status;
}

TEST(every_thread_gets_the_sequential_outcome) {
    static const size_t lengths[] = {0, 2, N};
    for (variant = 0; variant < TERMINALS; variant++) {
        for (size_t i = 0; i < RILL_LENGTH(lengths); i++) {
            length = lengths[i];
            const answer want = ask(any_terminal);
            CHECK(!want.status || (want.status == RILL_ERR_EMPTY && length < N));
            FOR_THREADS(threads) {
                if (!threads) continue;
                const answer got = ask_team(any_terminal, threads);
                CHECK_THAT(same(&got, &want), "terminal %d, %zu elements, %d threads: %a (%s)",
                           variant, length, threads, got.value[0], got.message);
            }
        }
    }
}

RILL_CONSUMER_WITH(note_thread, int64_t, i, int *, by) {
    (*by)[i] += omp_get_thread_num() + 1;
}

static void count_call(void *calls) {
    ++*(int *)calls;
}

TEST(each_thread_takes_the_block_of_a_static_loop) {
    static int by_rill[N];
    static int by_loop[N];
    int closed[3] = {0};
    atomic_int failures = 0;
#pragma omp parallel num_threads(3)
    {
        int *by = by_rill;
        rill_stream s = rill_range(0, N);
        rill_on_close(&s, count_call, &closed[omp_get_thread_num()]);
        failures += rill_for_each(rill_team(&s), note_thread, &by) != RILL_OK;
#pragma omp for schedule(static)
        for (int i = 0; i < N; i++) by_loop[i] = omp_get_thread_num() + 1;
    }
    CHECK(!failures && memcmp(by_rill, by_loop, sizeof by_loop) == 0);
    CHECK(closed[0] == 1 && closed[1] == 1 && closed[2] == 1);
}

RILL_PREDICATE_WITH(meet_and_refuse, int64_t, x, visits *, v) {
    visit(*v);
    await_visitors(*v, 2);
    return false;
}

TEST(a_search_is_shared_too) {
    visits v = {0};
    visits *context = &v;
    atomic_int right = 0;
#pragma omp parallel num_threads(2)
    {
        bool found = true;
        rill_stream s = rill_range(0, 2);
        right += !rill_any_match(rill_team(&s), meet_and_refuse, &context, &found) && !found;
    }
    CHECK(right == 2 && visiting_threads(&v) == 2 && total_visits(&v) == 2);
}

TEST(a_shared_place_is_written_once_before_any_thread_returns) {
    static double copy[N];
    length = N;
    double want = 0;
    double sum = 0;
    rill_total total = {0};
    atomic_int right = 0;
    rill_stream alone = numbers();
    CHECK_OK(rill_sum_f64(&alone, &want));
#pragma omp parallel num_threads(5)
    {
        size_t count = 0;
        rill_stream s = numbers();
        right += !rill_sum_f64(&s, &sum) && sum == want;
        s = numbers();
        right += !rill_total_add_stream(&total, &s);
        s = numbers();
        right += rill_copy_into(&s, copy, 9, RILL_TYPE(double), &count) == RILL_ERR_CAPACITY &&
                 count == N;
        s = numbers();
        right += !rill_copy_into(&s, copy, N, RILL_TYPE(double), &count) && count == N &&
                 copy[N - 1] == data[N - 1];
    }
    CHECK_INT(right, 20);
    CHECK_BITS(rill_total_round(&total), want);
}

TEST(a_shared_count_is_not_written_after_a_thread_has_returned) {
    static double copy[N];
    size_t count = 0;
    int lost = 0;
    length = 100;
#pragma omp parallel num_threads(4)
    for (int round = 0; round < 50; round++) {
        rill_stream s = numbers();
        (void)rill_copy_into(&s, copy, N, RILL_TYPE(double), &count);
#pragma omp single
        count -= 1;
#pragma omp single
        lost += count != 99;
    }
    CHECK_INT(lost, 0);
}

RILL_INTEGRATOR(adding_up, double, sum, double, double, x) {
    *sum += x;
    return true;
}
RILL_FINISHER(its_sum, double, sum, double) {
    RILL_EMIT(*sum);
}

static rill_status gathered(double *out) {
    const rill_gatherer_def def = {
        .struct_size = sizeof def, .integrator = adding_up, .combiner = add, .finisher = its_sum};
    rill_stream s = numbers();
    return rill_sum_f64(rill_gather(&s, rill_gatherer_of(&def, NULL)), out);
}

TEST(a_gatherer_with_a_combiner_has_the_sequential_bits) {
    length = N;
    const answer alone = ask(gathered);
    CHECK_OK(alone.status);
    CHECK_BITS(ask_team(gathered, 3).value[0], alone.value[0]);
}

static atomic_int widest_team;

RILL_MAPPER(noting_the_team, double, double, x) {
    if (omp_get_num_threads() > 1) widest_team = omp_get_num_threads();
    return x;
}

static rill_status noted_median(double *out) {
    rill_stream s = numbers();
    return rill_median(rill_grain(rill_map(&s, noting_the_team, NULL), 10), out);
}

TEST(a_team_of_one_opens_no_region) {
    const int usual = omp_get_max_threads();
    length = N;
    omp_set_num_threads(4);
    CHECK_OK(ask_team(noted_median, 1).status);
    omp_set_num_threads(usual);
    CHECK_INT(widest_team, 0);
}

static rill_status closed_by_one(double *out) {
    rill_stream s = numbers();
    if (omp_get_thread_num() == 1) rill_close(&s);
    return rill_sum_f64(&s, out);
}

TEST(a_stream_that_one_thread_closed_fails_them_all) {
    CHECK_INT(ask_team(closed_by_one, 3).status, RILL_ERR_CONSUMED);
}

RILL_MAPPER(fail_late, double, double, x) {
    (void)RILL_REQUIRE(x != data[N - 2]);
    return x;
}

static const struct {
    rill_status status;
    const char *words;
} mishaps[] = {{RILL_ERR_IO, "no mesh"},
               {RILL_ERR_CONSUMED, "already"},
               {RILL_ERR_ARGUMENT, "null"},
               {RILL_ERR_ARGUMENT, "null"},
               {RILL_ERR_ARGUMENT, "owns memory"},
               {RILL_ERR_ARGUMENT, "takes 1 or more"},
               {RILL_ERR_ARGUMENT, "differ"},
               {RILL_ERR_ARGUMENT, "differ"},
               {RILL_ERR_ARGUMENT, "differ"},
               {RILL_ERR_ARGUMENT, "differ"},
               {RILL_ERR_ARGUMENT, "differ"},
               {RILL_ERR_ARGUMENT, "differ"},
               {RILL_ERR_ARGUMENT, "differ"},
               {RILL_ERR_CALLBACK, "map"},
               {RILL_ERR_IO, "no mesh"}};
static int culprit;

static rill_status one_thread_errs(double *out) {
    const bool errs = omp_get_thread_num() == culprit;
    rill_stream s = rill_of_f64(data + (errs && variant == 6), N - 1 - (errs && variant == 7));
    rill_stream other = rill_range(errs, errs + 9);
    rill_array array;
    if (errs && (variant == 0 || variant == 14))
        rill_stream_fail(&s, rill_fail(RILL_ERR_IO, "no mesh"));
    if (variant == 1 && errs) rill_close(&s);
    rill_team(&s);
    if (variant == 12) return s = rill_zip(&s, &other), rill_count(&s, &(uint64_t){0});
    if (variant == 14) return s = rill_concat(&s, &other), rill_median(&s, out);
    rill_close(&other);
    if (variant == 13) rill_map(&s, fail_late, NULL);
    switch (errs ? variant : -1) {
    case 2: return rill_sum_f64(&s, NULL);
    case 3: return rill_median(&s, NULL);
    case 4: return rill_to_array(&s, &array);
    case 5: return rill_sum_f64(rill_grain(&s, 0), out);
    case 8: return rill_mean(&s, out);
    case 9: return rill_find_any(&s, out, sizeof *out);
    case 10: return rill_sum_f64(rill_filter(&s, is_large, NULL), out);
    case 11: return rill_median(&s, out);
    default: return rill_sum_f64(&s, out);
    }
}

TEST(what_befalls_one_thread_fails_them_all) {
    for (variant = 0; variant < (int)RILL_LENGTH(mishaps); variant++) {
        /* The other threads fail too in the last, and the lowest has the say. */
        for (culprit = 0; culprit < (variant == 14 ? 1 : 3); culprit++) {
            const answer a = ask_team(one_thread_errs, 3);
            CHECK_THAT(a.status == mishaps[variant].status &&
                           strstr(a.message, mishaps[variant].words) && a.value[0] == -1,
                       "mishap %d on thread %d: %s", variant, culprit, a.message);
        }
    }
}

enum { OWNERS = 10 };

static rill_status with_one_owner(double *out) {
    rill_stream s = numbers();
    union {
        rill_array array;
        rill_node *node;
        rill_iterator *iterator;
        rill_spliterator *spliterator;
        rill_partial *partial;
        rill_ranking ranking;
        uint64_t dropped;
    } own;
    switch (variant) {
    case 0: return rill_to_array(&s, &own.array);
    case 1: return rill_to_node(&s, &own.node);
    case 2: return rill_to_iterator(&s, &own.iterator);
    case 3: return rill_to_spliterator(&s, &own.spliterator);
    case 4: return rill_collect_partial(&s, rill_summing(), &own.partial);
    case 5: return rill_top_k(&s, 3, &own.ranking);
    case 6: return rill_collect(&s, rill_to_list(), &own.array, sizeof own.array);
    case 7: {
        rill_collector *const list[] = {rill_to_list()};
        return rill_collect(&s, rill_teeing(list, 1), &own.array, sizeof own.array);
    }
    case 8: return rill_sum_f64(rill_count_dropped(rill_drop_nan(&s), &own.dropped), out);
    default: return rill_copy_into(&s, out, VALUES, RILL_TYPE(double), NULL);
    }
}

TEST(a_result_with_one_owner_is_refused_in_a_region_alone) {
    length = 2;
    for (variant = 0; variant < OWNERS; variant++) {
        const answer a = ask_team(with_one_owner, 2);
        CHECK_THAT(a.status == RILL_ERR_ARGUMENT && strstr(a.message, "team"), "%d: %s", variant,
                   a.message);
    }
    rill_array array = {0};
    rill_stream s = numbers();
    CHECK(!rill_is_parallel(&s) && !rill_to_array(&s, &array) && array.count == 2);
    rill_array_free(&array);
}

static rill_status with_own_parameters(double *out) {
    const size_t me = (size_t)omp_get_thread_num();
    if (variant == 0) {
        rill_stream s = numbers();
        return rill_reduce_each(&s, &(rill_op){me ? RILL_OP_MIN : RILL_OP_MAX}, out, 1);
    }
    const rill_box box = {
        .struct_size = sizeof box, .rank = 1, .shape = {N}, .begin = {9 * me}, .end = {9 * me + 9}};
    rill_stream s = rill_of_box(data, &box, RILL_TYPE(double));
    return rill_sum_f64(rill_team(&s), out);
}

TEST(ops_and_boxes_that_differ_are_refused) {
    for (variant = 0; variant < 2; variant++)
        CHECK(strstr(ask_team(with_own_parameters, 2).message, "differ") != NULL);
}

static rill_status sum_as_team(double *out) {
    rill_stream s = numbers();
    return rill_sum_f64(&s, out);
}

RILL_CONSUMER_WITH(try_a_team, int64_t, x, atomic_int *, refusals) {
    const answer a = ask(sum_as_team);
    **refusals += a.status == RILL_ERR_ARGUMENT && strstr(a.message, "kernel");
}
RILL_FLAT_MAPPER(expand_as_team, int64_t, double, x) {
    return numbers();
}

TEST(kernels_refuse_it) {
    atomic_int refusals = 0;
    atomic_int *context = &refusals;
#pragma omp parallel num_threads(3)
    {
        rill_stream s = rill_range(0, omp_get_thread_num());
        (void)rill_for_each(&s, try_a_team, &context);
        s = rill_range(0, 4);
        (void)rill_for_each(rill_team(&s), try_a_team, &context);
    }
    rill_stream s = rill_range(0, 10);
    CHECK_OK(rill_for_each(rill_grain(rill_threads(&s, 2), 1), try_a_team, &context));
    CHECK_INT(refusals, 3 + 4 + 10);
    double sum;
    s = rill_range(0, 1);
    CHECK_FAILS(rill_sum_f64(rill_flat_map(&s, expand_as_team, NULL), &sum), RILL_ERR_ARGUMENT,
                "kernel");
}

TEST(the_last_setting_governs_a_team_too) {
    int64_t sums[2] = {0};
#pragma omp parallel num_threads(2)
    {
        rill_stream s = rill_range(0, 10 + omp_get_thread_num());
        (void)rill_sum_i64(rill_sequential(rill_team(&s)), &sums[omp_get_thread_num()]);
    }
    CHECK(sums[0] == 45 && sums[1] == 55);
}

TEST(teams_side_by_side_do_not_mix) {
    const int levels = omp_get_max_active_levels();
    atomic_int right = 0;
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
    {
        const int64_t n = 100 + omp_get_thread_num();
#pragma omp parallel num_threads(3)
        for (int round = 0; round < 20; round++) {
            int64_t sum = 0;
            rill_stream s = rill_range(0, n);
            right += !rill_sum_i64(rill_team(&s), &sum) && sum == n * (n - 1) / 2;
        }
    }
    omp_set_max_active_levels(levels);
    CHECK_INT(right, 120);
}

static answer wanted;

static rill_status short_of_memory(int threads) {
    answer answers[MOST_THREADS] = {0};
    ask_all(any_terminal, threads + 1, answers);
    for (int t = 0; t <= threads; t++)
        CHECK(answers->status ? answers[t].status == answers->status : same(&answers[t], &wanted));
    return answers->status;
}

TEST(any_allocation_of_any_thread_may_fail) {
    static const int variants[] = {0, 5, 7, 12};
    length = 40;
    for (size_t i = 0; i < RILL_LENGTH(variants); i++) {
        variant = variants[i];
        wanted = ask(any_terminal);
        fail_each_allocation(short_of_memory);
    }
}
