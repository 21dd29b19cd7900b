/* The partitioned scatter: sharing elements out between buckets, and keeping their order in each.
 * buckets[i] is the bucket of element i.
 *
 * A block that fits the cache is ordered by rill_scatter_order, and each of its arrays then follows
 * by rill_pick. A larger input is counted, and moved straight to its places. */
#ifndef RILL_KERNELS_SCATTER_H
#define RILL_KERNELS_SCATTER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The most elements whose indexes fit a pick. */
#define RILL_SCATTER_BLOCK ((size_t)1 << 16)

/* Sets buckets[i] to the low bits of hashes[i]. `bucket_count` is a power of two. */
void rill_scatter_by_hash(const uint64_t *hashes, size_t n, size_t bucket_count, uint16_t *buckets);

/* Adds each element to counts[its bucket]. */
void rill_scatter_count(const uint16_t *buckets, size_t n, uint32_t *counts);

/* Sorts the indexes of a block by bucket. Those of bucket b are then picks[starts[b]] up to
 * picks[starts[b + 1]], so `starts` has bucket_count + 1 entries. */
void rill_scatter_order(const uint16_t *buckets, size_t n, size_t bucket_count, uint32_t *starts,
                        uint16_t *picks);

/* Sets out[i] to in[picks[i]]. */
void rill_pick(void *out, const void *in, size_t size, const uint16_t *picks, size_t n);

/* Copies each element to out[places[its bucket]++]. */
void rill_scatter_move(const uint16_t *buckets, size_t n, size_t *places, const void *in,
                       size_t size, void *out);

/* memcpy, without the call for the usual sizes. In a loop, the branches are always predicted. */
static inline void rill_copy_element(char *to, const char *from, size_t size) {
    if (size == 8) {
        memcpy(to, from, 8);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else if (size == 2) {
        memcpy(to, from, 2);
    } else if (size >= 16 && size <= 32) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else {
        memcpy(to, from, size);
    }
}

#endif
