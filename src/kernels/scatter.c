#include "kernels/scatter.h"

#include "base/arith.h"

/* A loop marked so is inlined for each common size, so that its copies are single instructions. */
#define FOR_EACH_SIZE static inline __attribute__((always_inline))

void rill_scatter_by_hash(const uint64_t *hashes, size_t n, size_t bucket_count,
                          uint16_t *buckets) {
#pragma omp simd
    for (size_t i = 0; i < n; i++) buckets[i] = (uint16_t)(hashes[i] & (bucket_count - 1));
}

void rill_scatter_count(const uint16_t *buckets, size_t n, uint32_t *counts) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) counts[buckets[i]]++;
}

void rill_scatter_order(const uint16_t *buckets, size_t n, size_t bucket_count, uint32_t *starts,
                        uint16_t *picks) {
    /* Each bucket's next place ends up as the start of the bucket after it. */
    uint32_t *const next = starts + 1;
    memset(starts, 0, (bucket_count + 1) * sizeof *starts);
    rill_scatter_count(buckets, n, next);
    uint32_t total = 0;
    for (size_t b = 0; b < bucket_count; b++) {
        const uint32_t count = next[b];
        next[b] = total;
        total += count;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) picks[next[buckets[i]]++] = (uint16_t)i;
}

FOR_EACH_SIZE void pick(char *out, const char *in, size_t size, const uint16_t *picks, size_t n) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) rill_copy_element(out + i * size, in + picks[i] * size, size);
}

void rill_pick(void *out, const void *in, size_t size, const uint16_t *picks, size_t n) {
    switch (size) {
    case 1: pick(out, in, 1, picks, n); break;
    case 2: pick(out, in, 2, picks, n); break;
    case 4: pick(out, in, 4, picks, n); break;
    case 8: pick(out, in, 8, picks, n); break;
    case 16: pick(out, in, 16, picks, n); break;
    default: pick(out, in, size, picks, n); break;
    }
}

FOR_EACH_SIZE void move(const uint16_t *buckets, size_t n, size_t *places, const char *in,
                        size_t size, char *out) {
    for (size_t i = 0; i < n; i++) {
        char *const to = out + places[buckets[i]]++ * size;
        /* There are more buckets than streams that the processor would follow by itself. */
        /* NOLINTNEXTLINE(*-int-to-ptr): it may lie past the array */
        __builtin_prefetch((const void *)((uintptr_t)to + 2 * RILL_CACHE_LINE), 1);
        rill_copy_element(to, in + i * size, size);
    }
}

void rill_scatter_move(const uint16_t *buckets, size_t n, size_t *places, const void *in,
                       size_t size, void *out) {
    switch (size) {
    case 4: move(buckets, n, places, in, 4, out); break;
    case 8: move(buckets, n, places, in, 8, out); break;
    case 16: move(buckets, n, places, in, 16, out); break;
    default: move(buckets, n, places, in, size, out); break;
    }
}
