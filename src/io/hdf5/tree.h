/* The version 1 B-tree, which indexes the chunks of netCDF-4 and of HDF5 as it is written by
 * default. libhdf5 gives a chunk's address only by going through them all, so workers search the
 * tree themselves. No lock is needed. */
#ifndef RILL_IO_HDF5_TREE_H
#define RILL_IO_HDF5_TREE_H

#include "io/hdf5/buffer.h"

#include <stdbool.h>

/* In a file whose addresses and lengths have 8 bytes. */
typedef struct rill_h5_tree {
    uint64_t base; /* the offset from which addresses count */
    uint64_t end;  /* the file's size */
    uint64_t root;
    uint32_t rank; /* 0 if there is no tree */
} rill_h5_tree;

typedef struct rill_h5_chunk {
    uint64_t offset;
    uint64_t size;    /* 0 if it was never written */
    uint32_t skipped; /* a bit for each filter that was not applied */
} rill_h5_chunk;

/* One worker's nodes: the last that it met at each depth, and then a leaf's two neighbours. Starts
 * zeroed. */
typedef struct rill_h5_trail {
    struct rill_h5_trail *below;
    rill_h5_buffer entries;
    uint64_t address;
    uint64_t neighbours[2];
    size_t count;
    uint8_t level;
    bool loaded;
    bool strays; /* some corner is outside the dataset */
} rill_h5_trail;

/* Given `base` and `end`, sets the rest if the object header at that address names a tree. */
rill_status rill_h5_tree_find(rill_h5_tree *tree, int fd, uint64_t address);

/* Looks up the chunk at a corner. `chunk` is the shape of them all, and `extent` the dataset's. */
rill_status rill_h5_tree_search(const rill_h5_tree *tree, int fd, rill_h5_trail *trail,
                                const uint64_t *chunk, const uint64_t *extent,
                                const uint64_t *corner, rill_h5_chunk *out);

void rill_h5_trail_free(rill_h5_trail *trail);

#endif
