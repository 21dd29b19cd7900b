/* The harness itself. */
#include "tests/support/harness.h"

#include <unistd.h>

static void flood(void) {
    for (int i = 0; i < 1000; i++) CHECK(i < 0);
}

/* CUnit says that a test passed if it added no record. */
static void fail_once(void) {
    const unsigned before = CU_get_number_of_failure_records();
    CHECK(before == 0);
    _exit(before > 100 || CU_get_number_of_failure_records() != before + 1);
}

__attribute__((constructor)) static void register_both(void) {
    test_register("first", "flood_and_fail", flood, true);
    test_register("second", "flood_and_fail", fail_once, true);
}

TEST(a_failure_is_recorded_after_a_flood_of_others) {
    CHECK(run_isolated("flood_and_fail", NULL));
}
