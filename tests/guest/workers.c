/* Where the memory is that workers write: arena buffers and nodes. */
#include "tests/guest/proof.h"

#include <sys/mman.h>

/* An emulated page fault is slow, so builders must sleep longer than readers to stay level. */
enum { ROUNDS = 3, BUILDER_SLOWNESS = 4 };

/* Replaces every element by the home of the CPU that handles it. */
static rill_status sign_batch(const void *ctx, const void *in, size_t n, void *out) {
    (void)ctx;
    (void)in;
    const double home = home_of(current_cpu());
    for (size_t i = 0; i < n; i++) ((double *)out)[i] = home;
    keep_pace(BUILDER_SLOWNESS * n);
    return RILL_OK;
}

static rill_stream signed_stream(const double *x, size_t n) {
    const rill_mapper sign = {sizeof sign, .input = RILL_TYPE(double), .output = RILL_TYPE(double),
                              .batch = {sign_batch}};
    rill_stream s = rill_of_f64(x, n);
    rill_map(rill_parallel(&s), &sign, NULL);
    return s;
}

/* A map writes into its worker's arena. Later rounds get memory that earlier ones gave back, which
 * first touch alone would leave on the wrong node. */
static void check_arenas(const double *x) {
    readers r = {0};
    for (int round = 0; round < ROUNDS; round++) {
        rill_stream s = signed_stream(x, ELEMENTS / 8);
        watch(&s, &r);
    }
    verdict(r.elements > 0 && r.at_home == r.elements,
            "arena buffers: %.1f%% on their worker's node", percent_at_home(&r));
}

typedef struct audit {
    size_t *checked;
    size_t *misplaced;
} audit;

static rill_status audit_batch(const void *ctx, const void *in, size_t n) {
    const audit *const a = ctx;
    const double *const middle = (const double *)in + n / 2;
    *a->checked += n;
    if (node_at(middle) != (int)*middle) *a->misplaced += n;
    return RILL_OK;
}

/* A filter hides the size, so the node is built in growing pieces. */
RILL_PREDICATE(not_negative, double, x) {
    return x >= 0;
}

static void check_node(const char *name, const double *x, bool sized) {
    rill_stream s = signed_stream(x, ELEMENTS);
    if (!sized) rill_filter(&s, not_negative, NULL);
    rill_node *node;
    require_ok(rill_to_node(&s, &node));

    const rill_consumer auditor = {sizeof auditor, .input = RILL_TYPE(double),
                                   .batch = {audit_batch}};
    size_t checked = 0, misplaced = 0;
    s = rill_of_node(node);
    require_ok(rill_for_each(&s, &auditor, &(audit){&checked, &misplaced}));
    verdict(checked == ELEMENTS && misplaced == 0, "%s: %.1f%% on its builder's node", name,
            100 * (double)(checked - misplaced) / ELEMENTS);

    readers r = {0};
    s = rill_of_node(node);
    watch(&s, &r);
    verdict(percent_at_home(&r) >= HOME_PERCENT, "%s, streamed again: %.1f%% read at home", name,
            percent_at_home(&r));
    rill_node_free(node);
}

void prove_worker_memory(void) {
    double *const x = reversed_array();
    check_arenas(x);
    check_node("node of known size", x, true);
    check_node("node of unknown size", x, false);
    (void)munmap(x, BYTES);
}
