/* Other people's .npy files, against the exact results in their manifest. */
#include "tests/io/fixture.h"
#include "tests/io/rows.h"

#include "base/isa.h"

#include <math.h>

RILL_PREDICATE(finite_f64, double, x) {
    return isfinite(x);
}

static void check_row(char *const *row, const char *path, int threads) {
    rill_stream s = of_field(path, row[VARIABLE][0] ? row[VARIABLE] : NULL);
    if (rill_stream_type(&s).kind == RILL_F64) rill_filter(&s, finite_f64, NULL);
    if (threads) rill_grain(on_threads(&s, threads), 100);
    rill_summary got = {0};
    const rill_status status = rill_summarize(&s, &got);
    if (!row[SUM][0]) {
        CHECK_FAILS(status, RILL_ERR_FORMAT, row[DTYPE][1] == 'O' ? "pickle" : "complex");
        return;
    }
    if (CHECK_OK(status)) check_summary(row, &got);
}

TEST(the_manifest_to_the_bit) {
    const rill_isa active = rill_active_isa();
    for (int isa = 0; isa < RILL_ISA_COUNT; isa++) {
        rill_isa_force((rill_isa)isa);
        check_rows(".npy", 14, check_row);
    }
    rill_isa_force(active);
}
