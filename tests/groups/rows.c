#include "tests/groups/rows.h"

#include <string.h>

ledger sales;

static size_t draw_key(uint64_t *seed, size_t i, size_t keys, spread how) {
    if (how == SKEWED && i > sales.n / 2 && random_below(seed, 4)) return random_below(seed, 3);
    if (how == BURSTS && i / 30000 % 2) return i / 500 % keys;
    return random_below(seed, keys);
}

void draw_sales(size_t n, size_t keys, uint64_t spacing, spread how) {
    static uint32_t group_after[MOST_ROWS];
    uint64_t seed = n + keys;
    memset(group_after, 0, keys * sizeof *group_after);
    sales.n = n;
    sales.count = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t key = draw_key(&seed, i, keys, how);
        const uint64_t value = random_below(&seed, 1000);
        sales.rows[i] = (sale){(int64_t)(key * spacing), (double)value};
        if (!group_after[key]) {
            const size_t fresh = sales.count++;
            group_after[key] = (uint32_t)sales.count;
            sales.keys[fresh] = sales.rows[i].key;
            sales.sizes[fresh] = sales.odd_sizes[fresh] = 0;
            sales.sums[fresh] = sales.odd_sums[fresh] = 0;
        }
        const size_t g = group_after[key] - 1;
        sales.sizes[g]++;
        sales.sums[g] += (double)value;
        sales.odd_sizes[g] += value % 2;
        sales.odd_sums[g] += (double)(value % 2 * value);
    }
}

rill_status collect_sales(int threads, rill_collector *c, void *out, size_t size) {
    rill_stream s = rill_of(sales.rows, sales.n, RILL_TYPE(sale));
    return rill_collect(on_threads(&s, threads), c, out, size);
}
