/* Writes pipelines that Java can express to the file named by RILL_JAVA_CASES, a line each, with
 * what rill gives for them. The model only weeds out those that are too large. */
#include "tests/property/model.h"
#include "tests/property/runner.h"
#include "tests/support/harness.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CASES = 4000 };

static bool is_fit(const recipe *r) {
    const list elements = model_elements(r);
    outcome unused;
    const bool fit = model_outcome(r, &elements, &unused);
    free(elements.items);
    return fit;
}

TEST(write_cases) {
    static recipe r;
    const char *const path = getenv("RILL_JAVA_CASES");
    FILE *const to = path ? fopen(path, "w") : NULL;
    if (!CHECK_THAT(to, "RILL_JAVA_CASES must name a file to write") || !to) return;
    for (uint64_t seed = 0, written = 0; written < CASES; seed++) {
        recipe_generate(&r, seed, JAVA, seed % 16 ? 200 : 2500);
        if (!is_fit(&r)) continue;
        const run_mode mode = {seed % 3 ? 3 : 0, seed % 3 == 2 ? 16 : 0, 0, false};
        outcome got;
        if (!CHECK_OK(run_recipe(&r, mode, &got))) break;
        recipe_print(&r, to);
        (void)fprintf(to, "= %" PRIu64 " %" PRId64 "\n", got.count, (int64_t)got.value);
        written++;
    }
    CHECK(fclose(to) == 0);
}
