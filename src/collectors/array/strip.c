#include "collectors/array/strip.h"

#include "kernels/kernels.h"
#include "kernels/key.h"

enum {
    WIDEST_STEP = 64,   /* from one element of a strip to the next */
    SHORTEST_STRIP = 16 /* on average, of those that are worth making */
};

rill_strip rill_strip_of(const rill_formula *f, const rill_batch *batch, rill_worker *worker,
                         rill_strip_room *room) {
    const rill_form *const form = &worker->form;
    const size_t n = batch->count;
    rill_strip s = {batch->data, NULL, form->mask, rill_number_size(f->kind), n, batch->position};
    if (f->op == RILL_OP_COUNT) {
        s.x = NULL;
    } else if (f->pairs && form->columns) {
        s.y = (const double *)((uintptr_t)batch->data + form->pitch); /* NOLINT(*-int-to-ptr) */
    } else if (f->pairs) {
        rill_kernels()->unzip(batch->data, 2, n, (double *)(void *)room->x, room->y,
                              &worker->ahead);
        s.x = (const char *)room->x;
        s.y = room->y;
    } else if (f->extreme) {
        rill_formula_score(f, batch->data, n, room->x, &worker->ahead);
        s.x = (const char *)room->x;
        s.size = sizeof *room->x;
    }
    if (!s.mask || !s.x || (form->zeroed && !f->extreme)) return s;
    rill_kernels()->fill_dropped(s.x, s.size, s.mask, n, 0, room->x);
    s.x = (const char *)room->x;
    return s;
}

static inline bool follows(const uint64_t *offsets, size_t i) {
    return offsets[i] - offsets[i - 1] - 1 < WIDEST_STEP;
}

bool rill_offsets_are_scattered(const uint64_t *offsets, size_t n) {
    size_t breaks = 0;
    for (size_t i = 1; i < n; i++) breaks += !follows(offsets, i);
    return breaks * SHORTEST_STRIP > n;
}

/* Inlined by force, for each size. */
static inline __attribute__((always_inline)) void
spread_sized(char *out, const char *in, size_t size, const uint64_t *offsets, size_t n) {
    const uint64_t first = offsets[0];
    for (size_t i = 0; i < n; i++) memcpy(out + (offsets[i] - first) * size, in + i * size, size);
}

static void *spread(void *out, const void *in, size_t size, const uint64_t *offsets, size_t n) {
    memset(out, 0, (offsets[n - 1] - offsets[0] + 1) * size);
    switch (size) {
    case 1: spread_sized(out, in, 1, offsets, n); break;
    case 2: spread_sized(out, in, 2, offsets, n); break;
    case 4: spread_sized(out, in, 4, offsets, n); break;
    default: spread_sized(out, in, 8, offsets, n); break;
    }
    return out;
}

rill_strip rill_strip_take(rill_strip *rest, const uint64_t **offsets, rill_strip_room *room) {
    const uint64_t *const at = *offsets;
    size_t n = 1;
    while (n < rest->count && follows(at, n) && at[n] - at[0] < RILL_BATCH_MAX) n++;
    rill_strip s = *rest;
    s.position += at[0];
    s.count = at[n - 1] - at[0] + 1;
    if (s.count > n) {
        uint8_t ones[RILL_BATCH_MAX];
        s.mask = spread(room->mask, s.mask ? s.mask : memset(ones, 1, n), 1, at, n);
        if (s.x) s.x = spread(room->x, s.x, s.size, at, n);
        if (s.y) s.y = spread(room->y, s.y, sizeof *s.y, at, n);
    }
    rill_strip_skip(rest, n);
    rest->position -= n;
    *offsets += n;
    return s;
}
