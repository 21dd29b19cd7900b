/* Arrays, the pool and arenas. */
#include "base/poison.h"
#include "numa/arena.h"
#include "numa/os.h"
#include "numa/pages.h"
#include "numa/pool.h"
#include "tests/support/scenario.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

TEST(wrong_arrays_are_refused) {
    CHECK(!rill_alloc(SIZE_MAX, 8, RILL_PLACE_BLOCKED) && strstr(rill_last_error(), "memory"));
    CHECK(!rill_alloc(1, 8, (rill_placement)7) && strstr(rill_last_error(), "7 is not"));
    char *const array = rill_alloc(0, 8, RILL_PLACE_BLOCKED);
    CHECK_FAILS(rill_free(array + 1), RILL_ERR_ARGUMENT, "not a live array");
    CHECK_FAILS(rill_place(NULL, 1, 1, RILL_PLACE_LOCAL), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(rill_place(array, SIZE_MAX, 2, RILL_PLACE_LOCAL), RILL_ERR_ARGUMENT, "mapped");
    CHECK_FAILS(rill_locate_pages(array, 1, 1, NULL, 1), RILL_ERR_ARGUMENT, "null");
    CHECK_OK(rill_place(NULL, 0, 1, RILL_PLACE_LOCAL));
    CHECK_OK(rill_free(array));
    CHECK_FAILS(rill_place(array, 1, 1, RILL_PLACE_LOCAL), RILL_ERR_ARGUMENT, "mapped");
    CHECK_FAILS(rill_free(array), RILL_ERR_ARGUMENT, "not a live array");
    CHECK_OK(rill_free(NULL));
}

static void *take_and_give(size_t bytes, int32_t domain) {
    rill_pages pages;
    CHECK_OK(rill_pages_take(&pages, bytes, 0, domain));
    void *const data = pages.data;
    rill_pages_give(&pages);
    return data;
}

ISOLATED_TEST(pool_of_16_mib) {
    CHECK_INT(rill_pool_inspect().limit, 16 * MIB);
    void *const first = take_and_give(4 * MIB, 0);
    CHECK_INT((uintptr_t)first % RILL_HUGE_PAGE, 0);
    CHECK(take_and_give(3 * MIB, 0) == first);
    CHECK(take_and_give(4 * MIB, 1) != first);
    CHECK(take_and_give(MIB, 0) != first);
    const size_t held = rill_pool_inspect().bytes;
    (void)take_and_give(20 * MIB, 0);
    CHECK_INT(rill_pool_inspect().bytes, held);
    void *const newest = take_and_give(10 * MIB, 0);
    CHECK(rill_pool_inspect().bytes <= 16 * MIB && take_and_give(10 * MIB, 0) == newest);
    CHECK(rill_trim() >= 10 * MIB);
    CHECK_INT(rill_trim(), 0);
    (void)take_and_give(MIB, 0);
    rill_set_pool_limit(0);
    (void)take_and_give(MIB, 0);
    CHECK_INT(rill_pool_inspect().bytes, 0);
}

ISOLATED_TEST(domains_share_the_limit_of_the_pool) {
    rill_set_pool_limit(11 * MIB);
    void *given[3];
    for (int32_t domain = 0; domain < 3; domain++) given[domain] = take_and_give(3 * MIB, domain);
    CHECK(take_and_give(3 * MIB, 0) == given[0]);
    CHECK(take_and_give(3 * MIB, 32) != given[0]);
    /* That took the place of the oldest, which was domain 1's. */
    CHECK(!rill_pool_take(3 * MIB, 1, 1).data);
    CHECK(take_and_give(3 * MIB, 2) == given[2] && take_and_give(3 * MIB, 0) == given[0]);
    CHECK(rill_trim() >= 9 * MIB);
    CHECK_INT(rill_pool_inspect().bytes, 0);
}

static void *use_one_domain(void *number) {
    const int32_t domain = *(const int32_t *)number;
    uint64_t seed = (uint64_t)domain;
    for (int round = 0; round < 300; round++) {
        rill_pages pages;
        if (rill_pages_take(&pages, (size_t)4096 << random_below(&seed, 6), 0, domain))
            return number;
        memset(pages.data, domain, pages.bytes);
        if (round % 64 == domain) (void)rill_trim();
        const bool kept = !memchr(pages.data, domain ^ 1, pages.bytes);
        rill_pages_give(&pages);
        if (!kept) return number;
    }
    return NULL;
}

ISOLATED_TEST(threads_of_several_domains_evict_each_other) {
    int32_t domains[] = {0, 0, 1, 1, 32, 33};
    pthread_t threads[6];
    rill_set_pool_limit(MIB / 4);
    for (int i = 0; i < 6; i++)
        CHECK(!pthread_create(&threads[i], NULL, use_one_domain, &domains[i]));
    for (int i = 0; i < 6; i++) {
        void *failed = NULL;
        CHECK(!pthread_join(threads[i], &failed) && !failed);
    }
    const size_t held = rill_pool_inspect().bytes;
    CHECK(held <= MIB / 4);
    CHECK_INT(rill_trim(), held);
}

TEST(each_domain_has_its_part_of_the_pool) {
    CHECK(
        run_isolated("domains_share_the_limit_of_the_pool", "HWLOC_SYNTHETIC=numa:34 pu:1", NULL));
    CHECK(run_isolated("threads_of_several_domains_evict_each_other",
                       "HWLOC_SYNTHETIC=numa:34 pu:1", NULL));
}

ISOLATED_TEST(pool_yields_to_a_failed_mapping) {
    (void)take_and_give(MIB, RILL_NO_DOMAIN);
    CHECK(rill_pool_inspect().bytes > 0);
    rill_pages pages;
    CHECK_FAILS(rill_pages_take(&pages, (size_t)1 << 55, 0, RILL_NO_DOMAIN), RILL_ERR_NO_MEMORY,
                "");
    CHECK_INT(rill_pool_inspect().bytes, 0);
}

ISOLATED_TEST(unbound_memory_reads_no_topology) {
    (void)take_and_give(100, RILL_NO_DOMAIN);
    (void)take_and_give(4 * MIB, RILL_NO_DOMAIN);
    CHECK(setenv("HWLOC_SYNTHETIC", "numa:5 pu:1", 1) == 0);
    CHECK_INT(rill_domain_of_cpu(4), 4);
}

TEST(the_pool_reuses_memory_up_to_its_limit) {
    CHECK(run_isolated("pool_of_16_mib", "RILL_POOL_MIB=16", "HWLOC_SYNTHETIC=numa:2 pu:1", NULL));
    CHECK(run_isolated("pool_yields_to_a_failed_mapping", NULL));
    CHECK(run_isolated("unbound_memory_reads_no_topology", NULL));
}

static void *churn(void *stop) {
    while (!atomic_load((atomic_bool *)stop)) {
        rill_pages pages;
        if (rill_pages_take(&pages, 4096, 0, 0) == RILL_OK) rill_pages_give(&pages);
    }
    return NULL;
}

TEST(the_child_of_a_fork_can_use_the_pool) {
    atomic_bool stop = false;
    pthread_t thread;
    (void)take_and_give(4096, 0);
    if (!CHECK(pthread_create(&thread, NULL, churn, &stop) == 0)) return;
    for (int round = 0; round < 30; round++) {
        const pid_t child = fork();
        if (child == 0) {
            rill_pages pages;
            (void)alarm(10);
            _exit(rill_pages_take(&pages, 4096, 0, 0) != RILL_OK);
        }
        int status = 1;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    atomic_store(&stop, true);
    CHECK(pthread_join(thread, NULL) == 0);
}

TEST(arena_blocks_are_aligned_and_apart) {
    enum { BLOCKS = 250 };
    unsigned char *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    uint64_t seed = 2;
    rill_arena arena = rill_arena_on(RILL_NO_DOMAIN);
    for (int i = 0; i < BLOCKS; i++) {
        const size_t align = (size_t)1 << random_below(&seed, 14);
        sizes[i] = random_below(&seed, (uint64_t)1 << random_below(&seed, 22));
        if (i % 100 == 99) rill_arena_move(&arena, i == 99 ? 0 : RILL_NO_DOMAIN);
        blocks[i] = rill_arena_alloc(&arena, sizes[i], 1, align);
        CHECK_INT((uintptr_t)blocks[i] & ((align - 1) | 63), 0);
        memset(blocks[i], i, sizes[i] + RILL_ARENA_SLACK);
#ifdef RILL_ASAN
        CHECK(__asan_address_is_poisoned(blocks[i] + sizes[i] + RILL_ARENA_SLACK));
#endif
    }
    for (int i = 0; i < BLOCKS; i++)
        CHECK(blocks[i][0] == i &&
              memcmp(blocks[i], blocks[i] + 1, sizes[i] + RILL_ARENA_SLACK - 1) == 0);
    rill_arena_release(&arena);
}

TEST(a_big_block_leaves_the_current_chunk_in_use) {
    rill_arena arena = rill_arena_on(0);
    const char *const before = rill_arena_alloc(&arena, 1, 64, 0);
    CHECK(rill_arena_alloc(&arena, 8, MIB, 0) != NULL);
    const char *const after = rill_arena_alloc(&arena, 1, 64, 0);
    CHECK((uintptr_t)after - (uintptr_t)before <= 256);
    CHECK(rill_arena_alloc(&arena, SIZE_MAX, 2, 0) == NULL);
    rill_arena_release(&arena);
}
