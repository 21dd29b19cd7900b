/* Some consecutive cells, few enough to stay in a worker's cache. Each 8-byte word of a cell has an
 * array of its own, a *plane*, so that vectors can work across cells. */
#ifndef RILL_COLLECTORS_ARRAY_TILE_H
#define RILL_COLLECTORS_ARRAY_TILE_H

#include "collectors/array/chart.h"
#include "collectors/array/strip.h"

typedef struct rill_tile {
    size_t first; /* the cell in slot 0 */
    size_t low;   /* slots outside [low, high) are empty */
    size_t high;
    size_t pitch; /* from plane to plane, in words */
    bool spilled; /* a plane of spills is not all null */
    _Alignas(RILL_CACHE_LINE) uint64_t words[];
} rill_tile;

/* The most cells that a tile should have. */
size_t rill_tile_cells(const rill_formula *f);

/* An empty tile, or null. */
rill_tile *rill_tile_new(const rill_formula *f, size_t cells);

/* Harmless on null. */
void rill_tile_free(const rill_formula *f, rill_tile *t);

/* The same two for a tile in the caller's memory, which is aligned to a cache line. */
size_t rill_tile_bytes(const rill_formula *f, size_t cells);
rill_tile *rill_tile_in(const rill_formula *f, size_t cells, void *memory);
void rill_tile_release(const rill_formula *f, rill_tile *t);

/* Gets n cells, side by side, from `cell` on. It may take their spills. */
typedef rill_status rill_tile_taker(void *context, size_t cell, void *cells, size_t n);

/* These two take the slots that are in use, and leave the tile empty. `out` is the whole array. */
rill_status rill_tile_hand_over(const rill_formula *f, rill_tile *t, rill_tile_taker *take,
                                void *context);
rill_status rill_tile_round(const rill_formula *f, rill_tile *t, double *out);

/* Adds a tile of the same cells, which is then fit only to be freed. */
rill_status rill_tile_merge(const rill_formula *f, rill_tile *to, rill_tile *from);

typedef struct rill_tile_room {
    _Alignas(RILL_CACHE_LINE) double wholes[RILL_STRIP_ROOM];
    double fractions[RILL_STRIP_ROOM];
    double peeled[RILL_STRIP_ROOM];
    double rest[RILL_STRIP_ROOM];
} rill_tile_room;

/* Adds the front of a strip, which is that swath of this tile. */
rill_status rill_tile_add(const rill_formula *f, rill_tile *t, const rill_swath *swath,
                          const rill_strip *strip, rill_tile_room *room, rill_ahead *ahead);

static inline void *rill_tile_plane(rill_tile *t, size_t word, size_t slot) {
    return t->words + word * t->pitch + slot;
}

static inline void rill_tile_reach(rill_tile *t, size_t low, size_t high) {
    t->low = t->low < t->high ? rill_least(t->low, low) : low;
    t->high = rill_most(t->high, high);
}

/* The planes of a rill_compact. */
enum { RILL_HIGH_PLANE, RILL_LOW_PLANE, RILL_SPILL_PLANE, RILL_SUM_PLANES };

#endif
