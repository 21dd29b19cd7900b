/* Sorting.
 *
 * Every sort is stable: equal elements keep their order, in the reversed forms too. The result is
 * the same for any thread count and instruction set. A sort reads all of its input before it gives
 * anything, and never changes an array that the stream was made from. It needs memory for the
 * result and, by comparator, as much again; input that is not a bare array is first gathered too.
 *
 * Each call returns `s`. A stream that is known to be endless is marked with RILL_ERR_ENDLESS, and
 * one whose type the key or comparator does not take with RILL_ERR_TYPE. `ctx` is borrowed until
 * the stream is consumed. A key or comparator may see an element many times, on any thread. */
#ifndef RILL_SORT_H
#define RILL_SORT_H

#include <rill/kernel.h>
#include <rill/stream.h>

RILL_BEGIN_DECLS

/* What a comparator's batch function is asked to do. Of equal elements, the earlier comes first or
 * is the one found, and those of `left` are earlier than those of `right`. */
typedef enum rill_comparison_task {
    RILL_COMPARE_PAIR = 0,      /* sets the int at `out` to the order of left[0] and right[0] */
    RILL_COMPARE_LEAST = 1,     /* sets the size_t at `out` to the index of the least of `left` */
    RILL_COMPARE_GREATEST = 2,  /* likewise the greatest; for both, `left` is not empty */
    RILL_COMPARE_MERGE = 3,     /* merges the sorted `left` and `right` into `out` */
    RILL_COMPARE_MERGE_RUNS = 4 /* merges the sorted runs of `left` in pairs, into `out` */
} rill_comparison_task;

/* A `task` on `left_count` elements at `left`, and `right_count` at `right`. */
typedef struct rill_comparison {
    rill_comparison_task task;
    const void *left;
    size_t left_count;
    const void *right;
    size_t right_count;
    size_t run; /* the length of every run but the last, which may be shorter */
    void *out;  /* overlaps neither input */
} rill_comparison;

/* A descriptor as in <rill/kernel.h>. RILL_COMPARATOR makes one from the order of a pair. */
typedef rill_status rill_comparator_fn(const void *ctx, const rill_comparison *work);
typedef struct rill_comparator {
    RILL_KERNEL_FIELDS;
    rill_comparator_fn *batch[RILL_ISA_COUNT];
} rill_comparator;

/* Sorts numbers in natural order: -0.0 comes before 0.0, and NaNs are equal and come last. Records
 * have no such order, and mark the stream with RILL_ERR_TYPE. On a stream that is known to be in
 * natural order, this costs nothing. */
RILL_API rill_stream *rill_sorted(rill_stream *s);

/* The same from greatest to least, so NaNs come first. */
RILL_API rill_stream *rill_sorted_reversed(rill_stream *s);

/* Sorts by a key: a number in natural order, or a record by its bytes, as memcmp orders them. This
 * is several times faster than a comparator. */
RILL_API rill_stream *rill_sorted_by_key(rill_stream *s, const rill_key *key, const void *ctx);
RILL_API rill_stream *rill_sorted_by_key_reversed(rill_stream *s, const rill_key *key,
                                                  const void *ctx);

/* Sorts by a comparator. If that contradicts itself, or if a key changes from call to call, the
 * result still holds each element once, in an unspecified order. */
RILL_API rill_stream *rill_sorted_by(rill_stream *s, const rill_comparator *comparator,
                                     const void *ctx);

RILL_END_DECLS

/* clang-format off */

/* The body returns an int: negative if T a comes before T b, positive if after, and 0 if equal. */
#define RILL_COMPARATOR(name, T, a, b) \
    RILL_COMPARATOR_(name, T, a, b, rill_no_context_, rill_k_none, 0)
#define RILL_COMPARATOR_WITH(name, T, a, b, Ctx, c) RILL_COMPARATOR_(name, T, a, b, Ctx, c, 1)

/* The rest is not for direct use. */
#define RILL_COMPARATOR_(name, T, a, b, Ctx, c, has) \
    RILL_KERNEL_(rill_comparator, RILL_COMPARATOR_LOOP_, name, T, T, Ctx, c, has, int, \
                 (rill_k_arg_##name, a), (rill_k_arg_##name, b))

#define RILL_COMPARATOR_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const rill_comparison *rill_k_work) \
    const rill_comparison rill_k_w = *rill_k_work; \
    const void *rill_k_input = rill_k_w.left; \
    void *rill_k_output = rill_k_w.out; \
    const size_t rill_k_n = rill_k_w.left_count; \
    if (rill_k_w.task == RILL_COMPARE_PAIR) { \
        *RILL_CAST_(int *, rill_k_output) = RILL_CALL_( \
            name, *RILL_IN_(name), *RILL_CAST_(const rill_k_in_##name *, rill_k_w.right)); \
    } else if (rill_k_w.task == RILL_COMPARE_LEAST) { \
        RILL_FIND_BEST_(name, <) \
    } else if (rill_k_w.task == RILL_COMPARE_GREATEST) { \
        RILL_FIND_BEST_(name, >) \
    } else { \
        size_t rill_k_done = 0; \
        do { \
            const rill_merge_ rill_k_m = rill_next_merge_(&rill_k_w, rill_k_done, sizeof(rill_k_in_##name)); \
            RILL_MERGE_(name) \
            rill_k_done += rill_k_m.left_count + rill_k_m.right_count; \
        } while (rill_k_done < rill_k_n); \
    } \
    RILL_LOOP_END_(name)

#define RILL_FIND_BEST_(name, beats) \
    size_t rill_k_best = 0; \
    for (size_t rill_k_i = 1; rill_k_i < rill_k_n; rill_k_i++) \
        if (RILL_CALL_(name, RILL_IN_(name)[rill_k_i], RILL_IN_(name)[rill_k_best]) beats 0) \
            rill_k_best = rill_k_i; \
    *RILL_CAST_(size_t *, rill_k_output) = rill_k_best;

/* Merges from both ends at once, which gives the processor two chains of work, and without a branch
 * on the order. The bounds never rely on the order, so no answer can lose or repeat an element.
 * Long runs that are already in order are only copied. */
#define RILL_MERGE_(name) \
    const rill_k_in_##name *rill_k_l = RILL_CAST_(const rill_k_in_##name *, rill_k_m.left); \
    const rill_k_in_##name *rill_k_r = RILL_CAST_(const rill_k_in_##name *, rill_k_m.right); \
    const rill_k_in_##name *rill_k_l_end = rill_k_l + rill_k_m.left_count; \
    const rill_k_in_##name *rill_k_r_end = rill_k_r + rill_k_m.right_count; \
    rill_k_out_##name *rill_k_to = RILL_OUT_(name) + rill_k_done; \
    rill_k_out_##name *rill_k_to_end = rill_k_to + rill_k_m.left_count + rill_k_m.right_count; \
    if (rill_k_m.right_count < 8 || !rill_k_m.left_count || \
        RILL_CALL_(name, rill_k_l_end[-1], *rill_k_r) > 0) { \
        while (rill_k_l_end - rill_k_l > 1 && rill_k_r_end - rill_k_r > 1) { \
            RILL_TAKE_FIRST_(name) \
            const bool rill_k_late = RILL_CALL_(name, rill_k_l_end[-1], rill_k_r_end[-1]) > 0; \
            RILL_MOVE_(name, --rill_k_to_end, rill_k_late, rill_k_l_end - 1, rill_k_r_end - 1); \
            rill_k_l_end -= rill_k_late; \
            rill_k_r_end -= !rill_k_late; \
        } \
        while (rill_k_l != rill_k_l_end && rill_k_r != rill_k_r_end) { RILL_TAKE_FIRST_(name) } \
    } \
    while (rill_k_to != rill_k_to_end) { \
        const bool rill_k_more = rill_k_l != rill_k_l_end; \
        RILL_MOVE_(name, rill_k_to++, rill_k_more, rill_k_l, rill_k_r); \
        rill_k_l += rill_k_more; \
        rill_k_r += !rill_k_more; \
    }

#define RILL_TAKE_FIRST_(name) \
    const bool rill_k_swap = RILL_CALL_(name, *rill_k_l, *rill_k_r) > 0; \
    RILL_MOVE_(name, rill_k_to++, rill_k_swap, rill_k_r, rill_k_l); \
    rill_k_r += rill_k_swap; \
    rill_k_l += !rill_k_swap;

#define RILL_MOVE_(name, to, first, a, b) \
    __builtin_memcpy(to, rill_either_(first, a, b), sizeof(rill_k_in_##name))

/* clang-format on */

/* Compilers turn `first ? a : b` back into a branch, which random input mispredicts. */
RILL_INLINE_ const void *rill_either_(bool first, const void *a, const void *b) {
    const void *const both[2] = {b, a};
    return both[first];
}

typedef struct rill_merge_ {
    const void *left, *right;
    size_t left_count, right_count;
} rill_merge_;

/* The two runs that follow the first `done` elements of the output. */
RILL_INLINE_ rill_merge_ rill_next_merge_(const rill_comparison *work, size_t done, size_t size) {
    rill_merge_ m = {work->left, work->right, work->left_count, work->right_count};
    if (work->task == RILL_COMPARE_MERGE) return m;
    const size_t rest = work->left_count - done;
    m.left_count = rest < work->run ? rest : work->run;
    m.right_count = rest - m.left_count < work->run ? rest - m.left_count : work->run;
    m.left = RILL_CAST_(const char *, work->left) + done * size;
    m.right = RILL_CAST_(const char *, m.left) + m.left_count * size;
    return m;
}

#endif
