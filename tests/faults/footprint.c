/* The process's memory: under a limit on its address space, and over a long life. */
#include "base/arith.h"
#include "exec/profile_text.h"
#include "tests/faults/catalogue.h"
#include "tests/support/scenario.h"

#include <fcntl.h>
#include <malloc.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

/* Sanitizers map terabytes, and have a heap of their own. */
extern void __sanitizer_print_stack_trace(void) __attribute__((weak)); // NOLINT
static bool sanitized(void) {
    if (__sanitizer_print_stack_trace) printf("skipped under a sanitizer ... ");
    return __sanitizer_print_stack_trace != NULL;
}

static size_t mapped_bytes(void) {
    char text[64] = "";
    const int fd = open("/proc/self/statm", O_RDONLY);
    CHECK(read(fd, text, sizeof text - 1) > 0);
    (void)close(fd);
    return strtoull(text, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* As `ulimit -v`, with `room` bytes above what is mapped now. SIZE_MAX lifts it. */
static void leave_room(size_t room) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = room == SIZE_MAX ? limit.rlim_max : mapped_bytes() + room;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

static size_t room_asked(void) {
    const char *const text = getenv("ROOM_KIB");
    return text ? strtoull(text, NULL, 10) << 10 : 0;
}

/* The limit comes before rill's first call, so it also meets the reading of the topology. */
ISOLATED_TEST(pipelines_in_little_room) {
    enum { COUNT = 12 };
    const size_t room = room_asked();
    pipeline p[COUNT];
    rill_status status[COUNT];
    int64_t digest[COUNT];
    int64_t alive = 0;
    CHECK(omp_get_max_threads() > 0); /* libomp starts here, and aborts if it cannot */
    leave_room(room);
    for (size_t i = 0; i < COUNT; i++) {
        witness w = {0};
        p[i] = draw_pipeline(room / 1024 * 7 + i, i % 3 ? 6 : 0, i % 4 ? 500 : 30000, false);
        status[i] = run_pipeline(&p[i], &w, &digest[i]);
        alive |= w.alive;
    }
    leave_room(SIZE_MAX);
    CHECK_INT(alive, 0);
    for (size_t i = 0; i < COUNT; i++) {
        witness w = {0};
        int64_t wanted;
        if (status[i] == RILL_ERR_NO_MEMORY) continue;
        p[i].threads = 0;
        CHECK_OK(run_pipeline(&p[i], &w, &wanted));
        CHECK_THAT(!status[i] && digest[i] == wanted, "%s: %s", describe(&p[i]),
                   rill_status_name(status[i]));
    }
}

TEST(any_limit_on_the_address_space_gives_the_result_or_no_memory) {
    if (sanitized()) return;
    for (size_t kib = 0; kib < 300000; kib += kib / 3 + 60) {
        char room[32];
        (void)snprintf(room, sizeof room, "ROOM_KIB=%zu", kib);
        CHECK_THAT(run_isolated("pipelines_in_little_room", room, NULL), "%s", room);
    }
}

static uint32_t workers_of_a_sum(void) {
    rill_stream s = rill_range(0, 1000);
    int64_t sum = 0;
    rill_run_statistics run = {0};
    CHECK_OK(rill_sum_i64(rill_grain(rill_threads(&s, 8), 10), &sum));
    CHECK_INT(sum, 499500);
    CHECK_OK(rill_last_run(&run));
    return run.workers;
}

ISOLATED_TEST(stacks_of_a_gibibyte) {
    leave_room(512 * MIB);
    CHECK_INT(workers_of_a_sum(), 1);
    leave_room(3584 * MIB);
    CHECK_INT(workers_of_a_sum(), 4);
    CHECK_INT(workers_of_a_sum(), 4);
    leave_room(SIZE_MAX);
    CHECK_INT(workers_of_a_sum(), 8);
}

TEST(a_team_is_as_large_as_there_is_room_for_its_stacks) {
    if (sanitized()) return;
    CHECK(run_isolated("stacks_of_a_gibibyte", "OMP_STACKSIZE=1G", "MALLOC_ARENA_MAX=1", NULL));
    CHECK(
        run_isolated("stacks_of_a_gibibyte", "OMP_STACKSIZE=1048576", "MALLOC_ARENA_MAX=1", NULL));
}

static void print_much(FILE *out, const void *subject) {
    (void)subject;
    for (size_t i = 0; i < 8192; i++) (void)fprintf(out, "%1024s", "");
}

ISOLATED_TEST(printing_in_little_room) {
    leave_room(2 * MIB);
    char *text = rill_printed(print_much, NULL);
    leave_room(SIZE_MAX);
    CHECK(!text);
    free(text);
    text = rill_printed(print_much, NULL);
    CHECK(text && strlen(text) == 8 * MIB);
    free(text);
}

TEST(text_that_does_not_fit_is_refused_and_not_cut_short) {
    if (!sanitized()) CHECK(run_isolated("printing_in_little_room", NULL));
}

typedef struct shift {
    uint64_t first, count;
    uint64_t failed, wrong;
} shift;

/* A third of the pipelines have a callback that is set to fail, and a few fork. */
static void *work_a_shift(void *context) {
    shift *const s = context;
    for (uint64_t seed = s->first; seed < s->first + s->count; seed++) {
        pipeline p = draw_pipeline(seed, seed % 1999 ? 0 : 2, 3, false);
        if (!p.threads) p.grain = 0;
        for (size_t i = 0; i < 2; i++)
            if (p.stages[i] == CONCURRENT_STAGE && !p.threads) p.stages[i] = 0;
        witness w = {.victim = (callback)(seed / 3 % CALLBACKS), .strike = seed % 3 == 0};
        int64_t digest;
        const rill_status status = run_pipeline(&p, &w, &digest);
        s->failed += status == RILL_ERR_CALLBACK;
        s->wrong += w.alive || (status && status != RILL_ERR_CALLBACK && status != RILL_ERR_EMPTY);
    }
    return NULL;
}

/* Half of them run here, and the others on 50 threads in turn. */
static void run_a_tenth_of_a_million(shift *s) {
    for (int i = 0; i < 100; i++, s->first += s->count) {
        pthread_t thread;
        if (i % 2)
            (void)work_a_shift(s);
        else if (CHECK(pthread_create(&thread, NULL, work_a_shift, s) == 0))
            (void)pthread_join(thread, NULL);
    }
}

/* What the threads that live on keep for their next calls comes and goes, within a budget. */
static size_t heap_after_trimming(void) {
#pragma omp parallel num_threads(4)
    (void)rill_trim();
    return heap_bytes();
}

/* One lost block of 32 bytes for each of the 450 threads would show. */
ISOLATED_TEST(a_million_pipelines) {
    shift s = {.count = 1000};
    run_a_tenth_of_a_million(&s);
    const size_t mapped = mapped_bytes();
    const size_t heap = heap_after_trimming();
    for (int i = 0; i < 9; i++) run_a_tenth_of_a_million(&s);
    CHECK_THAT(mapped_bytes() < mapped + 8 * MIB, "mappings grew from %zu to %zu", mapped,
               mapped_bytes());
    const size_t later = heap_after_trimming();
    CHECK_THAT(later < heap + 12000, "the heap grew from %zu to %zu", heap, later);
    CHECK_INT(s.wrong, 0);
    CHECK(s.failed > 10000);
}

TEST(a_million_small_pipelines_leave_memory_flat) {
    /* Blocks in malloc's caches would count as in use. */
    if (!sanitized())
        CHECK(run_isolated("a_million_pipelines", "OMP_STACKSIZE=256K",
                           "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1",
                           NULL));
}
