/* Equal keys are one, whatever their padding held. tests/macros/edges.c has more types. */
#include "tests/support/scenario.h"

#include <string.h>

enum { N = 5000, KEYS = 7 };

typedef struct site {
    int8_t layer;
    int32_t cell;
} site;

RILL_KEY(site_of, int64_t, site, i) {
    site s;
    memset(&s, (int)i, sizeof s);
    s.layer = 1;
    s.cell = (int32_t)(i % KEYS);
    return s;
}
RILL_REDUCER(earlier, int64_t, a, b) {
    return a;
}

static void check_groups(int threads, rill_collector *collector) {
    rill_stream s = rill_range(0, N);
    rill_groups groups;
    if (!CHECK_OK(rill_collect(on_threads(&s, threads), collector, &groups, sizeof groups))) return;
    CHECK_INT(groups.count, KEYS);
    rill_groups_free(&groups);
}

TEST(padding_splits_no_key) {
#if !defined(__clang__) && __GNUC__ < 11
    return; /* which only refuses such keys */
#endif
    FOR_THREADS(t) {
        check_groups(t, rill_grouping_by(site_of, NULL, rill_counting()));
        check_groups(t, rill_grouping_by_concurrent(site_of, NULL, rill_counting()));
        check_groups(t, rill_to_map(site_of, NULL, earlier, NULL));
        rill_stream s = rill_range(0, N);
        uint64_t count = 0;
        CHECK_OK(rill_count(rill_distinct_by_key(on_threads(&s, t), site_of, NULL), &count));
        CHECK_INT(count, KEYS);
    }
}
