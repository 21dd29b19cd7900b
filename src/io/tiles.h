/* A slice of a chunked dataset is read in tiles: boxes of whole chunks, so that no chunk is decoded
 * twice. Indexes run through the tiles in C order, and through each tile in C order. That is the
 * slice's own order if a tile is whole along every axis after the first that it spans.
 *
 * Such a tile can be large. It is loaded in patches, which are the tiles of any order. */
#ifndef RILL_IO_TILES_H
#define RILL_IO_TILES_H

#include "io/format.h"

typedef enum rill_mesh { RILL_TILES, RILL_PATCHES, RILL_MESHES } rill_mesh;

/* One axis of the dataset. */
typedef struct rill_chunk_axis {
    uint64_t length;
    uint64_t chunk; /* 0 if it has none */
    rill_slice_range slice;
    uint64_t block[RILL_MESHES]; /* the length of a tile and of a patch, in the file */
} rill_chunk_axis;

/* A box of the slice, and the indexes that its elements have. */
typedef struct rill_block {
    uint64_t first;
    uint64_t count;
    struct {
        uint64_t begin;
        uint64_t length;
    } axis[RILL_MOST_DIMENSIONS];
} rill_block;

/* Sets each `block`, for values of `size` bytes. */
void rill_choose_file_tiles(rill_chunk_axis *axis, uint32_t rank, size_t size, bool any_order);

/* The tile that holds an index of the slice. */
void rill_file_tile_at(const rill_chunk_axis *axis, uint32_t rank, uint64_t index, rill_block *out);

/* The patch that holds an index of the tile, when its elements are counted patch by patch. */
void rill_patch_at(const rill_chunk_axis *axis, uint32_t rank, const rill_block *tile,
                   uint64_t index, rill_block *out);

#endif
