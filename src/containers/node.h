/* A node holds elements where their workers made them. It is empty, one array, or a concatenation
 * of arrays, which is kept as a table so that any index is a binary search away. */
#ifndef RILL_CONTAINERS_NODE_H
#define RILL_CONTAINERS_NODE_H

#include "pipeline/members.h"
#include "pipeline/source.h"

#include <rill/node.h>

#include <stdatomic.h>

typedef struct rill_piece {
    char *data;
    uint64_t count;
    uint64_t start;  /* its first index; in a builder, the origin of the run that made it */
    uint32_t serial; /* orders the pieces of one run */
    int32_t domain;
} rill_piece;

struct rill_node {
    _Atomic uint64_t references;
    rill_type type;
    rill_members members;
    uint64_t count;
    rill_piece *pieces; /* in order, and none is empty */
    size_t piece_count;
    rill_arena *arenas; /* which own the pieces */
    size_t arena_count;
};

/* An indexed source that holds a reference to the node, or null. */
rill_source *rill_node_source(rill_node *node);

/* One worker's part of a node. Its arena is that worker's own, on that worker's domain, but apart
 * from the one for buffers, so that the node can outlive the run. It starts zeroed. */
typedef struct rill_node_builder {
    rill_piece *pieces;
    size_t piece_count;
    size_t piece_capacity;
    bool disordered;    /* the pieces are not in the order of their runs */
    rill_arena *arenas; /* the first is in use; the rest came with merged builders */
    size_t arena_count;
    size_t arena_capacity;
    char *next; /* what is left of the present block */
    uint64_t room;
    size_t block_bytes;
} rill_node_builder;

/* Appends to the worker's present run. If the caller knows how many elements that run has left to
 * add, these included, `expected` says so and they get one fixed block. With 0, blocks form a spine
 * of growing sizes. */
rill_status rill_node_builder_add(rill_node_builder *b, rill_type type, const rill_batch *batch,
                                  const rill_worker *worker, uint64_t expected);

/* Moves everything from `other` into `b`, and orders the pieces, so that `finish` need not. */
rill_status rill_node_builder_merge(rill_node_builder *b, rill_node_builder *other);

/* Moves everything into a new node, in the order of the runs. */
rill_status rill_node_builder_finish(rill_node_builder *b, rill_type type, rill_node **out);

void rill_node_builder_free(rill_node_builder *b);

#endif
