/* Where hash tables and a sort's buffers are. No kernel sees them, so the linker sends the
 * library's own calls through the wrappers here. */
#include "containers/hash_index.h"
#include "kernels/scatter.h"
#include "ops/sort/ordering.h"
#include "tests/guest/proof.h"

/* Later rounds get memory that earlier ones gave back, which first touch would leave misplaced. */
enum { ROUNDS = 2 };

/* Just enough for tables of PLACED_BYTES, as emulation is slow. A grouping has more partitions. */
enum { N = 1 << 18, GROUPED = 4 * N, KEYS = 2 * N, PLACED_BYTES = 32 << 10, SLOWNESS = 4 };

/* One task fills such memory and a later one uses it. Any worker may also spill into a grouping's.
 */
enum { SHARED_PERCENT = 80, GROUPING_PERCENT = 65 };

static readers *_Atomic of_tables, *_Atomic of_chunks, *_Atomic of_buckets;

static void note_use(readers *r, const void *memory, size_t elements) {
    if (!r) return;
    r->elements += elements;
    if (is_bound(memory) && node_at(memory) == home_of(current_cpu())) r->at_home += elements;
    keep_pace(SLOWNESS * elements);
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names */
__typeof__(rill_hash_index_add) __real_rill_hash_index_add, __wrap_rill_hash_index_add;
__typeof__(rill_scatter_move) __real_rill_scatter_move, __wrap_rill_scatter_move;
__typeof__(rill_sort_indirect) __real_rill_sort_indirect, __wrap_rill_sort_indirect;

rill_status __wrap_rill_hash_index_add(rill_hash_index *index, const rill_hashed_keys *batch,
                                       uint8_t *fresh, uint32_t *ids) {
    const rill_status status = __real_rill_hash_index_add(index, batch, fresh, ids);
    if (!status && index->table.bytes >= PLACED_BYTES)
        note_use(of_tables, index->slots, batch->count);
    return status;
}

void __wrap_rill_scatter_move(const uint16_t *buckets, size_t n, size_t *places, const void *in,
                              size_t size, void *out) {
    note_use(of_chunks, buckets, n);
    __real_rill_scatter_move(buckets, n, places, in, size, out);
}

void __wrap_rill_sort_indirect(const int64_t *words, size_t width, size_t n, int64_t *order) {
    __real_rill_sort_indirect(words, width, n, order);
    note_use(of_buckets, words, n);
    note_use(of_buckets, order, n);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming) */

static rill_status paced_keys(const void *ctx, const void *in, size_t n, void *out) {
    (void)ctx;
    for (size_t i = 0; i < n; i++)
        ((uint64_t *)out)[i] = ((const uint64_t *)in)[i] % KEYS * 0x9e3779b97f4a7c15U;
    keep_pace(SLOWNESS * n);
    return RILL_OK;
}

static const rill_key key = {sizeof key, .input = RILL_TYPE(int64_t), .output = RILL_TYPE(int64_t),
                             .batch = {paced_keys}};

static void judge(const char *name, const readers *r, int percent) {
    verdict(r->elements >= N / 2 && percent_at_home(r) >= percent, "%s: %.1f%% used at home", name,
            percent_at_home(r));
}

static void check_distinct(void) {
    readers r = {0};
    of_tables = &r;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t count;
        rill_stream s = rill_range(0, N);
        require_ok(rill_count(rill_distinct_by_key(rill_parallel(&s), &key, NULL), &count));
    }
    of_tables = NULL;
    judge("hash tables of distinct", &r, SHARED_PERCENT);
}

static void check_grouping(void) {
    readers r = {0};
    of_tables = &r;
    for (int round = 0; round < ROUNDS; round++) {
        rill_groups groups;
        rill_stream s = rill_range(0, GROUPED);
        require_ok(rill_collect(rill_parallel(&s), rill_grouping_by(&key, NULL, rill_counting()),
                                &groups, sizeof groups));
        rill_groups_free(&groups);
    }
    of_tables = NULL;
    judge("hash tables of a grouping", &r, GROUPING_PERCENT);
}

static void check_sort(void) {
    readers chunks = {0}, buckets = {0};
    of_chunks = &chunks;
    of_buckets = &buckets;
    for (int round = 0; round < ROUNDS; round++) {
        rill_array sorted;
        rill_stream s = rill_range(0, N);
        require_ok(rill_to_array(rill_sorted_by_key(rill_parallel(&s), &key, NULL), &sorted));
        rill_array_free(&sorted);
    }
    of_chunks = of_buckets = NULL;
    judge("a sort's notes on its chunks", &chunks, SHARED_PERCENT);
    judge("a sort's buffers for its buckets", &buckets, HOME_PERCENT);
}

void prove_tables(void) {
    check_distinct();
    check_grouping();
    check_sort();
}
