#include "kernels/key.h"
#include "kernels/sort/sort.h"
#include "ops/sort/sort.h"

/* Up to this many numbers are sorted with no allocation. */
enum { FEW = 512 };

/* Copies the NaNs, in their order, to the end of `out` where they belong, and counts them. It works
 * from that end, so `in` may be `out`. */
static size_t place_nans(const rill_ordering *o, const char *in, size_t n, char *out) {
    const size_t size = o->type.size;
    size_t nans = 0;
    for (size_t seen = 0; seen < n; seen++) {
        const size_t i = o->flip ? seen : n - 1 - seen;
        if (!rill_key_is_nan(rill_key_at(in, o->type.kind, i), o->type.kind)) continue;
        memmove(out + (o->flip ? nans : n - 1 - nans) * size, in + i * size, size);
        nans++;
    }
    return nans;
}

/* Equal numbers other than NaNs have the same bits, so nobody can see that words lose their order.
 */
static void sort_numbers(const rill_ordering *o, const void *in, size_t n, int64_t *words,
                         char *out) {
    const rill_sort_kernels *const k = rill_active_sort_kernels();
    k->to_words(in, o->type.kind, o->flip, n, words);
    rill_sort_words(words, n);
    const bool has_nans =
        rill_is_float(o->type.kind) && (words[o->flip ? 0 : n - 1] ^ o->flip) == RILL_NAN_WORD;
    const size_t nans = has_nans ? place_nans(o, in, n, out) : 0;
    const size_t first = o->flip ? nans : 0;
    k->from_words(words + first, o->type.kind, o->flip, n - nans, out + first * o->type.size);
}

static rill_status sort_many_numbers(const rill_ordering *o, const void *in, size_t n, void *out,
                                     rill_arena *arena) {
    int64_t *const words = rill_arena_alloc(arena, n, sizeof *words, 1);
    if (!words) return RILL_ERR_NO_MEMORY;
    sort_numbers(o, in, n, words, out);
    return RILL_OK;
}

static rill_status sort_by_key(const rill_ordering *o, const char *in, size_t n, char *out,
                               rill_arena *arena) {
    const size_t size = o->type.size;
    const size_t key_bytes = o->width * sizeof(int64_t);
    void *const room = rill_ordering_room(o, n, arena);
    int64_t *const order = rill_arena_alloc(arena, n, sizeof *order, 1);
    /* The words, and after that a copy of the elements if they are to be overwritten. */
    void *const work = rill_arena_alloc(arena, n, rill_most(key_bytes, in == out ? size : 0), 1);
    if (!room || !order || !work) return RILL_ERR_NO_MEMORY;
    const rill_status status = rill_ordering_words(o, in, n, room, work);
    if (status) return status;
    rill_sort_indirect(work, o->width, n, order);
    if (in == out) in = memcpy(work, in, n * size);
    for (size_t i = 0; i < n; i++)
        rill_copy_element(out + i * size, in + (size_t)order[i] * size, size);
    return RILL_OK;
}

rill_status rill_bucket_sort(const rill_ordering *o, const void *in, size_t n, void *out,
                             int32_t domain) {
    if (!n) return RILL_OK;
    if (!o->key && n <= FEW) {
        int64_t words[FEW];
        sort_numbers(o, in, n, words, out);
        return RILL_OK;
    }
    rill_arena arena = rill_arena_on(domain);
    const rill_status status =
        o->key ? sort_by_key(o, in, n, out, &arena) : sort_many_numbers(o, in, n, out, &arena);
    rill_arena_release(&arena);
    return status;
}
