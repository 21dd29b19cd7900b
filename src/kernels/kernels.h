/* rill's own vector loops. The bodies in forms/ are compiled once for each instruction set, and
 * every form gives the same results. No kernel reads past its input or takes more than
 * RILL_KERNEL_MAX elements. */
#ifndef RILL_KERNELS_KERNELS_H
#define RILL_KERNELS_KERNELS_H

#include "base/isa.h"
#include "kernels/ahead.h"
#include "kernels/rows.h"
#include "kernels/wide.h"

#include <rill/types.h>

#define RILL_KERNEL_MAX 1024

/* An output of this size would not stay in a cache, so it is written past them. */
#define RILL_FAR_BYTES ((size_t)32 << 20)

/* The error of a smaller product may underflow. */
#define RILL_LEAST_SPLIT_PRODUCT 0x1p-960

/* Terms that are doubles, or become doubles without rounding. */
typedef enum rill_terms { RILL_TERMS_F64, RILL_TERMS_F32, RILL_TERMS_F32_SQUARED } rill_terms;

/* A term is cut into slices, which are integers. Slice j counts units of 2^(unit - 51 j). */
enum { RILL_SLICE_BITS = 51, RILL_MAX_SLICES = 6 };

typedef struct rill_window {
    int32_t unit; /* at most 971, and at least -1074 for the last slice */
    int32_t slices;
} rill_window;

typedef struct rill_bounds {
    int64_t least;
    int64_t greatest;
} rill_bounds;

/* One level of many compact sums. That of element i is ids[i] * stride bytes after the first. */
typedef struct rill_levels_at {
    char *first;
    size_t stride; /* if 0, `ids` is not read */
    const uint32_t *ids;
} rill_levels_at;

/* What the errors of some additions are: all 0, all finite, or neither. */
typedef enum rill_left { RILL_LEFT_NOTHING, RILL_LEFT_ERRORS, RILL_LEFT_NAN } rill_left;

typedef struct rill_sifted {
    size_t below;
    size_t inside;
    bool nan;
} rill_sifted;

/* Scrambles a 64-bit word, or a vector of them, one to one. The shifts bring high bits down,
 * without which strided keys would cluster. */
#define RILL_MIX(x)                                                                                \
    ((x) = ((x) ^ (x) >> 32) * 0x9e3779b97f4a7c15U, (x) = ((x) ^ (x) >> 29) * 0xd1342543de82ef95U, \
     (x) ^= (x) >> 32)

enum { RILL_BUCKET = 8 }; /* slots, which fill a cache line */

/* A table of hashes. One's home is the bucket hash >> shift, and 0 marks an empty slot. */
typedef struct rill_buckets {
    const uint64_t *slots;
    const uint32_t *ids; /* of each slot; may be null */
    uint32_t shift;
} rill_buckets;

/* Evenly spaced bins. The place of x is (x - low) * scale + 0.5, kept from 0 to `above`, or
 * above + 1 for a NaN. Its slot is probably the integer nearest to that. */
typedef struct rill_ruler {
    double low;
    double scale;
    double above;
    double sure; /* certainly so, if it is no further from it than this */
} rill_ruler;

/* A mask has a byte an element, which is not zero for those kept. Masks and outputs must have 64
 * bytes of slack. */
typedef struct rill_kernel_table {
    size_t (*count_kept)(const uint8_t *mask, size_t n);
    /* Drops from `mask` what `other` drops. */
    void (*mask_both)(uint8_t *mask, const uint8_t *other, size_t n);
    /* Copies numbers of `size` bytes, with the low bytes of `filler` in place of the dropped. */
    void (*fill_dropped)(const void *in, size_t size, const uint8_t *mask, size_t n,
                         uint64_t filler, void *out);
    /* Copies the kept elements to `out`, which has room for all n, and returns their number. */
    size_t (*compress)(const void *in, size_t size, const uint8_t *mask, size_t n, void *out,
                       rill_ahead *ahead);
    /* Writes the indexes of the kept, and returns their number. */
    size_t (*kept_offsets)(const uint8_t *mask, size_t n, uint64_t *out);
    /* For f32 and f64. Returns true if there is no NaN, and otherwise writes the mask. */
    bool (*mask_not_nan)(const void *in, rill_kind kind, size_t n, uint8_t *mask,
                         rill_ahead *ahead);
    /* Keeps the numbers whose keys (see key.h) lie at most `span` past `first`, counting round from
     * the type's greatest key to its least. Returns true if that is all, or else writes the mask.
     */
    bool (*mask_keys)(const void *in, rill_kind kind, size_t n, int64_t first, uint64_t span,
                      uint8_t *mask, rill_ahead *ahead);

    /* Bounds on the biased exponents of the terms that are not 0. With none, least > greatest. */
    rill_bounds (*exponents)(const void *in, rill_terms terms, size_t n);
    /* Adds the terms to `sum` if they and their totals have no bit far from 2^unit, and says
     * whether it did. The unit is within 969 of 0. Not every form has these three. */
    bool (*add_quickly)(rill_wide *sum, const double *in, size_t n, int32_t unit,
                        rill_ahead *ahead);
    bool (*add_rows_quickly)(rill_wide *sum, const double *in, size_t n, const rill_rows *rows,
                             int32_t unit, rill_ahead *ahead);
    bool (*add_products_quickly)(rill_wide *sum, const double *x, const double *y, size_t n,
                                 int32_t unit, rill_ahead *ahead);
    /* Adds the terms to `sum` if the window holds every bit of them, and says whether it did. */
    bool (*add_sliced)(rill_wide *sum, const void *in, rill_terms terms, size_t n,
                       rill_window window, rill_ahead *ahead);
    /* Adds any terms, more slowly. */
    void (*add_direct)(rill_wide *sum, const void *in, rill_terms terms, size_t n,
                       rill_ahead *ahead);
    /* Makes high[i] + low[i] equal x[i] * y[i], or returns false if a product is out of range. */
    bool (*split_products)(const double *x, const double *y, size_t n, double *high, double *low,
                           rill_ahead *ahead);
    /* Adds each x[i] to its level, and writes what that level was before and what the addition
     * rounded away. `errors` has room for a whole number of cache lines. */
    rill_left (*add_to_levels)(rill_levels_at to, const double *x, size_t n, double *before,
                               double *errors, rill_ahead *ahead);
    /* Returns the sum of integers, and adds their squares to `squares` unless that is null. */
    rill_int128 (*sum_integers)(const void *in, rill_kind kind, size_t n, rill_wide *squares,
                                rill_ahead *ahead);
    /* Writes the running sums, from `sum` on, of all but the last n % 8 of n 64-bit integers.
     * Returns their number, or 0 if one overflowed. */
    size_t (*running_sums)(uint64_t sum, const void *in, bool is_signed, size_t n, uint64_t *out);

    /* These work on the planes of a tile (collectors/array/tile.h), which have slack too. The first
     * adds `rows` rows of terms to `width` compact sums. It returns false if their two
     * levels took all, and otherwise sets rest[i] to what they left of term i. */
    bool (*add_across)(double *high, double *low, const double *in, size_t rows, size_t width,
                       double *rest, rill_ahead *ahead);
    /* Adds the front of one row to the first levels, as far as none rounds. Returns how many. */
    size_t (*add_floats_across)(double *high, const float *in, size_t width, rill_ahead *ahead);
    /* Adds up, for each row, its terms as rounded to the anchor's last place, and what that leaves.
     */
    void (*sum_rows)(const double *in, const uint16_t *ends, size_t rows, double anchor,
                     double *wholes, double *fractions, rill_ahead *ahead);
    /* Rounds any number of compact sums that have no spill. `out` needs no slack. */
    void (*round_levels)(const double *high, const double *low, size_t n, double *out);
    /* `mask` may be null here and below. */
    void (*count_across)(uint64_t *counts, const uint8_t *mask, size_t rows, size_t width);
    /* For f64, i64 and u64, in place or not. The score is the key plus 2^63 if the greatest is
     * wanted, and otherwise the complement of that. A NaN has the best of all. */
    void (*to_scores)(const void *in, rill_kind kind, size_t n, bool greatest, uint64_t *out,
                      rill_ahead *ahead);
    /* As rill_best_add for one row, whose places fall from `place` by a `step` of 0 or 1. */
    void (*best_across)(uint64_t *scores, uint64_t *places, const uint64_t *in, const uint8_t *mask,
                        size_t width, uint64_t place, uint64_t step);

    /* Reverses the bytes of each value, of 2, 4 or 8. */
    void (*swap_bytes)(const void *in, size_t size, size_t n, void *out);
    /* A memcpy of any size that writes past the caches. Other threads are sure to see the bytes
     * only once this one has called settle_far, which is too slow to follow each batch. */
    void (*copy_far)(void *to, const void *from, size_t bytes, rill_ahead *ahead);
    void (*settle_far)(void);

    /* Converts numbers of any kind but f64. */
    void (*to_doubles)(const void *in, rill_kind kind, size_t n, double *out);
    /* Writes the probable slots, and counts each unless `counts` is null. Returns true only if all
     * are certain. */
    bool (*guess_slots)(const rill_ruler *ruler, const double *x, size_t n, uint64_t *slots,
                        uint64_t *counts, rill_ahead *ahead);
    /* Copies the first two doubles of each of n records, of `width` >= 2, to two columns. */
    void (*unzip)(const double *records, size_t width, size_t n, double *x, double *y,
                  rill_ahead *ahead);

    /* The extreme keys (see key.h) of one or more numbers. */
    rill_bounds (*key_bounds)(const void *in, rill_kind kind, size_t n, rill_ahead *ahead);
    /* One of those two for doubles, or its key of a NaN: INT64_MIN as the least, else INT64_MAX. */
    int64_t (*extreme_key)(const double *in, size_t n, bool greatest, rill_ahead *ahead);
    /* The first index from `from` on of a number with the key, or n. */
    size_t (*find_key)(const void *in, rill_kind kind, size_t from, size_t n, int64_t key);
    /* Copies the keys within `range` to `out`, which has room for n, and counts those below it. */
    rill_sifted (*sift)(const void *in, rill_kind kind, size_t n, rill_bounds range, int64_t *out,
                        rill_ahead *ahead);
    /* Writes the indexes of the words up to `bound`, with room for n, and returns their number. */
    size_t (*list_at_most)(const int64_t *words, size_t n, int64_t bound, uint16_t *indexes);

    /* Sets out[i] to the mix of word i plus the seed, for any n. */
    void (*mix_words)(const void *in, size_t n, uint64_t seed, uint64_t *out);
    /* Lists the hashes that are 0 or not in their home buckets, and returns their number. The
     * others get their ids, unless `ids` is null. It prefetches for up to `readable` >= n hashes.
     */
    size_t (*probe)(const rill_buckets *table, const uint64_t *hashes, size_t n, size_t readable,
                    uint32_t *ids, uint16_t *absent);
} rill_kernel_table;

extern const rill_kernel_table rill_kernels_portable;
#ifdef __x86_64__
extern const rill_kernel_table rill_kernels_avx2;
extern const rill_kernel_table rill_kernels_avx512;
#endif

/* The table for rill_active_isa(). */
static inline const rill_kernel_table *rill_kernels(void) {
#ifdef __x86_64__
    const rill_isa isa = rill_isa_now();
    if (isa == RILL_ISA_AVX512) return &rill_kernels_avx512;
    if (isa == RILL_ISA_AVX2) return &rill_kernels_avx2;
#endif
    return &rill_kernels_portable;
}

#endif
