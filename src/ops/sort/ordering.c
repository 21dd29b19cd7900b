#include "ops/sort/ordering.h"

#include "base/arith.h"
#include "kernels/sort/sort.h"
#include "pipeline/worker.h"

#include <endian.h>

/* The words of a batch stay in the first cache. */
enum { BATCH_WORDS = 2048 };

rill_ordering rill_ordering_of(rill_type type, const rill_kernel *key, bool reversed) {
    const size_t width = key ? rill_divide_up(key->output.size, sizeof(int64_t)) : 1;
    return (rill_ordering){.type = type,
                           .key = key,
                           .flip = reversed ? -1 : 0,
                           .width = width,
                           .step = rill_least(rill_divide_up(BATCH_WORDS, width), RILL_BATCH_MAX)};
}

void *rill_ordering_room(const rill_ordering *o, size_t n, rill_arena *arena) {
    if (!o->key) return rill_arena_alloc(arena, 1, 1, 1);
    return rill_arena_alloc(arena, rill_least(n, o->step), o->key->output.size,
                            o->key->output.align);
}

static int64_t word_of_bytes(const char *bytes, size_t count) {
    uint64_t bits = 0;
    if (count >= sizeof bits)
        memcpy(&bits, bytes, sizeof bits);
    else
        memcpy(&bits, bytes, count);
    return (int64_t)be64toh(bits) ^ INT64_MIN;
}

static void words_of_values(rill_type type, int64_t flip, const char *in, size_t n,
                            int64_t *words) {
    if (type.kind != RILL_RECORD) {
        rill_active_sort_kernels()->to_words(in, type.kind, flip, n, words);
        return;
    }
    for (size_t i = 0; i < n; i++, in += type.size)
        for (size_t at = 0; at < type.size; at += sizeof *words)
            *words++ = word_of_bytes(in + at, type.size - at) ^ flip;
}

rill_status rill_ordering_words(const rill_ordering *o, const void *in, size_t n, void *room,
                                int64_t *words) {
    if (!o->key) {
        words_of_values(o->type, o->flip, in, n, words);
        return RILL_OK;
    }
    for (size_t i = 0; i < n; i += o->step) {
        const size_t count = rill_least(o->step, n - i);
        const rill_status status =
            RILL_CALL(rill_mapper_fn, o->key, (const char *)in + i * o->type.size, count, room);
        if (status) return status;
        words_of_values(o->key->output, o->flip, room, count, words + i * o->width);
    }
    return RILL_OK;
}
