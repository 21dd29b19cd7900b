/* This program is compiled and linked with -ffast-math. */
#include "tests/hosts/battery.h"

#include <string.h>

static bool flushes_to_zero(void) {
    const volatile double least_normal = 0x1p-1022;
    const volatile double half = least_normal / 2;
    uint64_t bits;
    memcpy(&bits, &(double){half}, sizeof bits);
    return bits == 0;
}

TEST(every_operation_gives_the_usual_bits) {
    CHECK(flushes_to_zero());
    battery_prepare();
    FOR_THREADS(t) {
        const char *const fault = battery_fault(t);
        CHECK_THAT(!fault, "%s differs on %d threads", fault, t);
    }
    CHECK(flushes_to_zero());
}

RILL_MAPPER(halve, double, double, x) {
    return x / 2;
}

TEST(sums_stay_exact_and_kernels_see_subnormals) {
    FOR_THREADS(t) {
        double sum = 0;
        const double cancelling[] = {1e16, 1, -1e16, 1};
        rill_stream s = rill_of_f64(cancelling, 4);
        CHECK_OK(rill_sum_f64(rill_grain(on_threads(&s, t), 1), &sum));
        CHECK_BITS(sum, 2);
        const double small[] = {0x1p-1022, 0x1p-1073};
        s = rill_of_f64(small, 2);
        CHECK_OK(rill_sum_f64(rill_map(rill_grain(on_threads(&s, t), 1), halve, NULL), &sum));
        CHECK_BITS(sum, 0x1.0000000000002p-1023);
    }
}
