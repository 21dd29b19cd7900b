/* A warm call asks nothing of the heap or the kernel. The linker sends rill's own calls here. */
#include "base/poison.h"
#include "base/spare.h"
#include "tests/support/scenario.h"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/types.h>
#include <unistd.h>

static atomic_long requests;
static atomic_long live_blocks;

// NOLINTBEGIN: the linker chooses these names, and the parameters cannot be bracketed
#define WATCH(name, blocks, parameters, arguments) \
    void *__real_##name parameters;                \
    void *__wrap_##name parameters {               \
        requests++;                                \
        live_blocks += (blocks);                   \
        return __real_##name arguments;            \
    }
WATCH(malloc, 1, (size_t size), (size))
WATCH(calloc, 1, (size_t count, size_t size), (count, size))
WATCH(aligned_alloc, 1, (size_t align, size_t size), (align, size))
WATCH(realloc, !old, (void *old, size_t size), (old, size))
WATCH(mmap, 0, (void *at, size_t size, int use, int flags, int fd, off_t from),
      (at, size, use, flags, fd, from))

void __real_free(void *block);
void __wrap_free(void *block) {
    live_blocks -= block != NULL;
    __real_free(block);
}

pid_t __real_getpid(void);
pid_t __wrap_getpid(void) {
    requests++;
    return __real_getpid();
}
// NOLINTEND

static bool keeps_blocks(void) {
#ifdef RILL_ASAN
    printf("skipped, as nothing is kept under AddressSanitizer ... ");
    return false;
#else
    return true;
#endif
}

enum { N = 30000, KINDS = 9 };
static double data[N];

RILL_INDEXED(element, double, i) {
    return data[i];
}
RILL_PREDICATE(is_small, double, x) {
    return x < 1;
}
RILL_REDUCER(plus, double, a, b) {
    return a + b;
}
RILL_LOOP(add_exactly, rill_total, sum, begin, end) {
    rill_total_add_array(sum, data + begin, end - begin);
}
RILL_COMBINER(merge, rill_total, left, right) {
    rill_total_merge(left, right);
}

typedef struct widest {
    double member[16];
} widest;

RILL_MAPPER(widened, double, widest, x) {
    return (widest){{x}};
}

static rill_stream *on_three(rill_stream *s) {
    return rill_threads(s, 3);
}

static rill_status call(int kind, size_t n, rill_stream *(*setting)(rill_stream *s)) {
    double out;
    widest each;
    rill_total total = {0};
    rill_stream s = kind == 0   ? rill_range(0, (int64_t)n)
                    : kind == 1 ? rill_tabulate(n, element, NULL)
                                : rill_of_f64(data, n);
    switch (setting(&s), kind) {
    case 0: return rill_collect_range(&s, add_exactly, merge, NULL, &total, sizeof total);
    case 2: return rill_reduce(&s, plus, NULL, NULL, &out, sizeof out);
    case 3: return rill_mean(rill_filter(&s, is_small, NULL), &out);
    case 4: {
        rill_stream other = rill_of_f64(data, n);
        s = rill_zip(&s, &other);
        return rill_dot(&s, &out);
    }
    case 6:
        return rill_reduce_each(rill_map(&s, widened, NULL), (rill_op[16]){RILL_OP_MIN},
                                each.member, 16);
    case 7: return rill_total_add_stream(&total, &s);
    case 8:
        if (setting != on_three) return rill_max(&s, &out, sizeof out);
        rill_close(&s);
        return rill_dot_f64(data, data, n, &out);
    default: return rill_sum_f64(&s, &out);
    }
}

TEST(a_warm_sequential_call_allocates_nothing) {
    for (int kind = 0; kind < KINDS && keeps_blocks(); kind++) {
        for (size_t n = 1000; n <= N; n *= 30) {
            CHECK_OK(call(kind, n, rill_sequential));
            CHECK_OK(call(kind, n, rill_sequential));
            requests = 0;
            CHECK_OK(call(kind, n, rill_sequential));
            CHECK_THAT(!requests, "call %d on %zu made %ld requests", kind, n, (long)requests);
        }
    }
}

static rill_stream *forked_on_three(rill_stream *s) {
    return rill_grain(on_three(s), 250);
}

static bool call_on_threads(int way, int kind, size_t n) {
    if (way < 2) return !call(kind, n, way ? forked_on_three : on_three);
    atomic_bool ok = true;
#pragma omp parallel num_threads(3)
    if (call(kind, n, rill_team)) ok = false;
    return ok;
}

/* Which thread needs which block depends on timing, so it takes some calls to have them all. */
ISOLATED_TEST(threads_come_to_allocate_nothing) {
    enum { IN_A_ROW = 40, PATIENCE = 2000 };
    for (int i = 0; i < 3 * KINDS * 2; i++) {
        int quiet = 0;
        for (int calls = 0; quiet < IN_A_ROW && calls < PATIENCE; calls++) {
            requests = 0;
            if (!CHECK(call_on_threads(i % 3, i / 3 % KINDS, i < 3 * KINDS ? 1000 : N))) return;
            quiet = requests ? 0 : quiet + 1;
        }
        CHECK_THAT(quiet == IN_A_ROW, "case %d keeps allocating", i);
    }
}

TEST(parallel_calls_and_teams_allocate_nothing_once_warm) {
    if (!keeps_blocks()) return;
    CHECK(run_isolated("threads_come_to_allocate_nothing", NULL));
    CHECK(run_isolated("threads_come_to_allocate_nothing", "HWLOC_SYNTHETIC=node:3 pu:1", NULL));
}

static void on_a_thread(void *(*body)(void *context), void *context) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, body, context) == 0 && pthread_join(thread, NULL) == 0);
}

static void *make_stream(void *s) {
    *(rill_stream *)s = rill_range(0, 100);
    (void)call(0, N, rill_sequential);
    return NULL;
}

static void *sum_stream(void *s) {
    int64_t sum = 0;
    if (rill_sum_i64(s, &sum) || sum != 4950) *(rill_stream *)s = rill_range(0, 1);
    return NULL;
}

TEST(a_stream_outlives_its_thread_and_nothing_else_does) {
    const long before = live_blocks;
    rill_stream s;
    on_a_thread(make_stream, &s);
    on_a_thread(sum_stream, &s);
    CHECK_FAILS(rill_stream_status(&s), RILL_ERR_CONSUMED, "");
    if (keeps_blocks()) CHECK_INT(live_blocks, before);
}

static void *take_much(void *kept) {
    enum { BLOCKS = 100 };
    const long before = live_blocks;
    void *blocks[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) blocks[i] = rill_spare_take(RILL_SPARE_LARGEST, 0);
    for (size_t i = 0; i < BLOCKS; i++) rill_spare_give(blocks[i]);
    *(long *)kept = live_blocks - before;
    return NULL;
}

TEST(a_thread_keeps_no_more_than_its_budget) {
    long kept = 0;
    on_a_thread(take_much, &kept);
    if (keeps_blocks()) CHECK(kept > 0 && kept <= RILL_SPARE_BUDGET / RILL_SPARE_LARGEST);
}

static void *use_and_unload(void *library) {
    rill_stream (*range)(int64_t from, int64_t to);
    rill_status (*sum)(rill_stream * s, int64_t * out);
    *(void **)&range = dlsym(library, "rill_range");
    *(void **)&sum = dlsym(library, "rill_sum_i64");
    int64_t total = 0;
    rill_stream s = range(0, 100);
    return sum(&s, &total) || total != 4950 || dlclose(library) ? NULL : library;
}

TEST(a_thread_may_end_after_the_library_is_unloaded) {
    static const char path[] = ".libs/librill.so";
    if (access(path, R_OK) != 0) {
        printf("skipped, as there is no %s ... ", path);
        return;
    }
    pthread_t thread;
    void *result = NULL;
    void *const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    CHECK(library && pthread_create(&thread, NULL, use_and_unload, library) == 0 &&
          pthread_join(thread, &result) == 0 && result);
}
