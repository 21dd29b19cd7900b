#include "collectors/array/tile.h"

#include "base/spare.h"
#include "kernels/kernels.h"

#include <string.h>

_Static_assert(offsetof(rill_compact, low) == RILL_LOW_PLANE * sizeof(uint64_t) &&
                   offsetof(rill_compact, spill) == RILL_SPILL_PLANE * sizeof(uint64_t) &&
                   sizeof(rill_compact) == RILL_SUM_PLANES * sizeof(uint64_t),
               "a sum is three words");

enum {
    LINE = RILL_CACHE_LINE / sizeof(uint64_t),
    AT_ONCE = 64 /* cells that are laid side by side */
};

typedef struct laid_out {
    _Alignas(uint64_t) char bytes[AT_ONCE * RILL_LARGEST_CELL];
} laid_out;

static size_t planes_of(const rill_formula *f) {
    return rill_cell_size(f) / sizeof(uint64_t);
}

size_t rill_tile_cells(const rill_formula *f) {
    return f->components ? 1024 : 2048;
}

/* A vector may start at the last slot. Planes that were whole pages apart would also collide. */
static size_t pitch_for(size_t cells) {
    return rill_round_up(cells, LINE) + LINE;
}

size_t rill_tile_bytes(const rill_formula *f, size_t cells) {
    return sizeof(rill_tile) + planes_of(f) * pitch_for(cells) * sizeof(uint64_t);
}

rill_tile *rill_tile_in(const rill_formula *f, size_t cells, void *memory) {
    rill_tile *const t = memset(memory, 0, rill_tile_bytes(f, cells));
    t->pitch = pitch_for(cells);
    return t;
}

rill_tile *rill_tile_new(const rill_formula *f, size_t cells) {
    void *const memory = rill_spare_take(rill_tile_bytes(f, cells), 0);
    return memory ? rill_tile_in(f, cells, memory) : NULL;
}

static void empty(const rill_formula *f, rill_tile *t) {
    const size_t n = t->high - t->low;
    for (size_t word = 0; word < planes_of(f); word++) {
        void *const plane = rill_tile_plane(t, word, t->low);
        const bool spills =
            word < f->sums * RILL_SUM_PLANES && word % RILL_SUM_PLANES == RILL_SPILL_PLANE;
        if (spills && !t->spilled) continue;
        for (size_t i = 0; spills && i < n; i++)
            if (((rill_spill **)plane)[i]) rill_spill_free(((rill_spill **)plane)[i]);
        memset(plane, 0, n * sizeof *t->words);
    }
    t->low = t->high = 0;
    t->spilled = false;
}

void rill_tile_release(const rill_formula *f, rill_tile *t) {
    if (t && t->spilled) empty(f, t);
}

void rill_tile_free(const rill_formula *f, rill_tile *t) {
    rill_tile_release(f, t);
    rill_spare_give(t);
}

/* Copies n cells from the planes, or else back to them. */
static inline void lay_out(const rill_formula *f, rill_tile *t, size_t slot, size_t n,
                           laid_out *cells, bool back) {
    const size_t size = rill_cell_size(f);
    for (size_t word = 0; word < planes_of(f); word++) {
        uint64_t *const plane = rill_tile_plane(t, word, slot);
        char *const first = cells->bytes + word * sizeof *plane;
        for (size_t i = 0; i < n; i++)
            memcpy(back ? (void *)(plane + i) : first + i * size,
                   back ? first + i * size : (void *)(plane + i), sizeof *plane);
    }
}

rill_status rill_tile_hand_over(const rill_formula *f, rill_tile *t, rill_tile_taker *take,
                                void *context) {
    laid_out cells;
    rill_status status = RILL_OK;
    for (size_t slot = t->low, n; slot < t->high && !status; slot += n) {
        n = rill_least(t->high - slot, AT_ONCE - (t->first + slot) % AT_ONCE);
        lay_out(f, t, slot, n, &cells, false);
        status = take(context, t->first + slot, cells.bytes, n);
        if (t->spilled) lay_out(f, t, slot, n, &cells, true);
    }
    empty(f, t);
    return status;
}

typedef struct destination {
    const rill_formula *formula;
    double *out;
} destination;

static rill_status round_cells(void *context, size_t cell, void *cells, size_t n) {
    const destination *const d = context;
    return rill_formula_round(d->formula, cells, n, d->out + cell);
}

rill_status rill_tile_round(const rill_formula *f, rill_tile *t, double *out) {
    if (f->op != RILL_OP_SUM || t->spilled)
        return rill_tile_hand_over(f, t, round_cells, &(destination){f, out});
    rill_kernels()->round_levels(rill_tile_plane(t, RILL_HIGH_PLANE, t->low),
                                 rill_tile_plane(t, RILL_LOW_PLANE, t->low), t->high - t->low,
                                 out + t->first + t->low);
    empty(f, t);
    return RILL_OK;
}
