/* Sources that give row after row, where the cells fill several tiles. A concatenation is one. */
#include "tests/arrays/trial.h"

#include "base/memory.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SLABS = 2, ROWS = 9, COLUMNS = 4500, SIZE = SLABS * COLUMNS, COUNT = ROWS * SIZE };

static const size_t shape[] = {SLABS, ROWS, COLUMNS};
static double values[COUNT], want[2][SIZE], got[2][SIZE];

static void fill(void) {
    for (size_t i = 0; i < COUNT; i++)
        values[i] = i % 11 ? ldexp(sin((double)i), i % 101 ? 0 : (int)(i % 900) - 450) : NAN;
}

static rill_stream by_rows(void) {
    rill_stream a = rill_of_f64(values, 7000), b = rill_of_f64(values + 7000, COUNT - 7000);
    return rill_concat(&a, &b);
}

static rill_collector *along_rows(rill_op op) {
    return rill_reducing_axes(op, shape, 3, 2);
}

static rill_status collect(rill_stream *s, rill_collector *c, void *out) {
    return rill_collect(rill_grain(rill_drop_nan(s), 3000), c, out, sizeof *got);
}

TEST(rows_give_what_tiles_give) {
    fill();
    for (rill_op op = RILL_OP_SUM; op <= RILL_OP_COUNT; op++) {
        rill_stream s = rill_of_f64(values, COUNT);
        CHECK_OK(collect(&s, along_rows(op), want));
        FOR_THREADS(threads) {
            s = by_rows();
            CHECK_OK(collect(on_threads(&s, threads), along_rows(op), got));
            CHECK(memcmp(got, want, sizeof *got) == 0);
        }
    }
}

RILL_PREDICATE(positive, double, x) {
    return x > 0;
}

static void partition(rill_stream *s, void *out) {
    rill_groups sides = {0};
    CHECK_OK(rill_collect(rill_grain(rill_drop_nan(s), 3000),
                          rill_partitioning_by(positive, NULL, along_rows(RILL_OP_SUM)), &sides,
                          sizeof sides));
    if (sides.count == 2) memcpy(out, sides.values, sizeof got);
    rill_groups_free(&sides);
}

TEST(the_sides_of_a_partition_keep_their_rows_apart) {
    fill();
    rill_stream s = rill_of_f64(values, COUNT);
    partition(&s, want);
    FOR_THREADS(threads) {
        s = by_rows();
        partition(on_threads(&s, threads), got);
        CHECK(memcmp(got, want, sizeof got) == 0);
    }
}

TEST(a_team_shares_rows) {
    fill();
    rill_stream s = rill_of_f64(values, COUNT);
    CHECK_OK(collect(&s, along_rows(RILL_OP_MEAN), want));
    int right = 0, threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : right, threads)
    {
        double *const own = malloc(sizeof *got);
        rill_stream mine = by_rows();
        right += !collect(rill_team(&mine), along_rows(RILL_OP_MEAN), own) &&
                 !memcmp(own, want, sizeof *want);
        threads++;
        free(own);
    }
    CHECK_INT(right, threads);
}

TEST(each_allocation_for_rows_may_fail) {
    for (size_t i = 0; i < COUNT; i++) values[i] = i % 20011 ? 1 : 1e300 / (double)(i + 1);
    rill_stream s = rill_of_f64(values, COUNT);
    CHECK_OK(collect(&s, along_rows(RILL_OP_SUM), want));
    for (int64_t successes = 0;; successes++) {
        rill_fail_allocation_after(successes);
        s = by_rows();
        const rill_status status = collect(rill_threads(&s, 2), along_rows(RILL_OP_SUM), got);
        const bool struck = rill_fail_allocation_after(-1) < 0;
        CHECK(status ? struck && status == RILL_ERR_NO_MEMORY : !memcmp(got, want, sizeof *got));
        if (!struck) break;
    }
}
