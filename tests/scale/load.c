/* Other work is found from counters alone, and their coarseness raises no alarm. */
#include "study/scale/load.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static double other(uint32_t cpus, double wall, double busy, double own) {
    return scale_other_load(&(scale_load){8, 16, 4, cpus},
                            &(scale_load){8 + wall, 16 + busy, 4 + own, cpus});
}

TEST(only_work_on_the_jobs_cpus_is_counted) {
    char path[] = "load-XXXXXX";
    FILE *const out = fdopen(mkstemp(path), "w");
    if (!CHECK(out != NULL)) return;
    (void)fputs("cpu  1 9000 9000 9000 9000 9000 9000 9000 0 0\n"
                "cpu0 5000 0 0 0 0 0 0 0 0 0\n"
                "cpu1 1 2 4 8 16 32 64 128 256 512\n"
                "cpu10 1000 0 0 7\n"
                "cpu99999 5000 0 0 0 0 0 0 0 0 0\n"
                "intr 1 2 3\n",
                out);
    CHECK_INT(fclose(out), 0);
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(1, &set);
    CPU_SET(10, &set);
    const scale_load load = scale_read_load(path, &set, sizeof set);
    CHECK_INT(load.cpus, 2);
    CHECK_INT(lround(load.busy * (double)sysconf(_SC_CLK_TCK)), 1135);
    CHECK_INT(unlink(path), 0);
    CHECK_INT(scale_read_load(path, &set, sizeof set).cpus, 0);
}

TEST(a_competitor_is_found) {
    CHECK_BITS(other(1, 1, 1, 0.5), 0.5);
    CHECK_BITS(other(2, 4, 8, 4), 1);
    CHECK_BITS(other(128, 2, 256, 224), 16);
}

TEST(ticks_and_upkeep_raise_no_alarm) {
    CHECK_BITS(other(128, 0.005, 1.28, 0.1), 0);
    CHECK_BITS(other(128, 0.25, 33.28, 32), 0);
    CHECK_BITS(other(2, 0.25, 0.1, 0), 0);
    CHECK_BITS(other(128, 100, 200, 100), 0);
    CHECK_BITS(other(2, 10, 10, 40), 0);
    CHECK_BITS(other(0, 10, 10, 0), 0);
    CHECK_BITS(scale_other_load(&(scale_load){0}, &(scale_load){1, 1000, 0, 2}), 0);
}

TEST(a_launcher_that_only_waits_did_not_do_the_work) {
    const scale_load start = {.cpus = 4};
    CHECK(!scale_work_was_own(&start, &(scale_load){10, 40, 0.1, 4}, 4));
    CHECK(!scale_work_was_own(&start, &(scale_load){10, 40, 10, 4}, 4));
    CHECK(scale_work_was_own(&start, &(scale_load){10, 40, 30, 4}, 64));
}
