/* A slice of a dataset is read in tiles: boxes of whole chunks, so that no chunk is decoded twice.
 * Indexes run through the tiles in C order, and through each tile in C order. That is the slice's
 * own order if a tile is whole along every axis after the first that it spans. */
#ifndef RILL_IO_HDF5_TILES_H
#define RILL_IO_HDF5_TILES_H

#include "io/hdf5/dataset.h"

typedef struct rill_tiling {
    uint32_t rank;
    size_t size; /* of an element */
    uint64_t count;
    uint64_t shape[H5S_MAX_RANK];
    rill_slice_range slice[H5S_MAX_RANK];
    uint64_t block[H5S_MAX_RANK]; /* a tile's length in the file */
} rill_tiling;

typedef struct rill_tile {
    uint64_t first;
    uint64_t count;
    rill_slice_range box[H5S_MAX_RANK];
    char *data;
    uint64_t unread;
    uint32_t users;
    struct rill_tile *next;
} rill_tile;

/* Sets `block`. */
void rill_tiling_choose(rill_tiling *t, const rill_h5_dataset *d, bool any_order);

/* Sets `first`, `count` and `box` to those of the tile that holds the index. */
void rill_tile_locate(const rill_tiling *t, uint64_t index, rill_tile *tile);

/* Fills `data`, which has room for the tile. Needs the lock. */
rill_status rill_tile_load(const rill_tiling *t, const rill_h5_dataset *d, rill_tile *tile);

/* The positions of n of its elements, from `at` on. */
void rill_tile_positions(const rill_tiling *t, const rill_tile *tile, uint64_t at, size_t n,
                         uint64_t *out);

#endif
