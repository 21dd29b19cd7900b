/* Terminals that keep the elements, in encounter order. Each consumes its stream. */
#ifndef RILL_NODE_H
#define RILL_NODE_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* `count` elements of `type` in one piece of memory, which the caller may change, and frees with
 * rill_array_free. */
typedef struct rill_array {
    void *data; /* null if there are none */
    size_t count;
    rill_type type;
    uint64_t private_memory[5];
} rill_array;

/* Writes *out only on success. If the size is known, the array is allocated once and filled in
 * place. Otherwise the elements are held twice for a moment. */
RILL_API rill_status rill_to_array(rill_stream *s, rill_array *out);

/* Leaves the array empty. Harmless on null, on a zeroed array and twice. */
RILL_API void rill_array_free(rill_array *array);

/* Writes the elements, which must be of `type`, into a buffer with room for `capacity` of them, and
 * their number into *count unless that is null. If they do not fit, it gives RILL_ERR_CAPACITY and
 * *count is the room needed. After a failure the buffer may be partly written. The buffer may be
 * the source array itself, if the type keeps its size and no stage adds elements. */
RILL_API rill_status rill_copy_into(rill_stream *s, void *buffer, size_t capacity, rill_type type,
                                    size_t *count);

/* Elements that stay in pieces, each in the memory of the worker that made it. A node is never
 * changed, so any number of streams may read it, from any threads. */
typedef struct rill_node rill_node;

/* Free *out with rill_node_free. Cheaper than rill_to_array, as nothing is joined. */
RILL_API rill_status rill_to_node(rill_stream *s, rill_node **out);

/* A stream of the node's elements, which runs each piece on the domain that made it. Pieces
 * made without a fork have none on record, and are shared out evenly. The stream keeps the node
 * alive, so rill_node_free may come before its terminal. */
RILL_API rill_stream rill_of_node(rill_node *node);

/* 0, and a type of size 0, for null. */
RILL_API uint64_t rill_node_count(const rill_node *node);
RILL_API rill_type rill_node_type(const rill_node *node);

/* Gives up the caller's hold on the node. Harmless on null. */
RILL_API void rill_node_free(rill_node *node);

RILL_END_DECLS

#endif
