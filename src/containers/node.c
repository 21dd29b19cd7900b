#include "containers/node.h"

#include "base/arith.h"
#include "pipeline/pipeline.h"

#include <stdlib.h>

uint64_t rill_node_count(const rill_node *node) {
    return node ? node->count : 0;
}

rill_type rill_node_type(const rill_node *node) {
    return node ? node->type : (rill_type){0};
}

void rill_node_free(rill_node *node) {
    if (!node || --node->references) return;
    rill_node_builder_free(&(rill_node_builder){
        .pieces = node->pieces, .arenas = node->arenas, .arena_count = node->arena_count});
    free(node);
}

/* The piece that holds `index`, which is below the count. */
static const rill_piece *piece_at(const rill_node *node, uint64_t index) {
    const rill_piece *piece = node->pieces;
    for (size_t n = node->piece_count; n > 1; n -= n / 2)
        if (piece[n / 2].start <= index) piece += n / 2;
    return piece;
}

typedef struct node_source {
    rill_source base;
    rill_node *node;
} node_source;

typedef struct node_reader {
    rill_reader base;
    const rill_piece *piece;
} node_reader;

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    node_reader *const r = (node_reader *)reader;
    const rill_node *const node = ((const node_source *)reader->source)->node;
    if (!r->piece || reader->next - r->piece->start >= r->piece->count)
        r->piece = piece_at(node, reader->next);
    const uint64_t offset = reader->next - r->piece->start;
    batch->data = r->piece->data + offset * node->type.size;
    batch->count = rill_least(most, r->piece->count - offset);
    rill_ahead_note(&reader->worker->ahead, (uintptr_t)batch->data, batch->count * node->type.size);
    reader->next += batch->count;
    return RILL_OK;
}

static rill_status layout(const rill_source *source, rill_layout *out) {
    const rill_node *const node = ((const node_source *)source)->node;
    rill_status status = RILL_OK;
    for (size_t i = 0; i < node->piece_count && !status; i++)
        status = rill_layout_add(out, node->pieces[i].start + node->pieces[i].count,
                                 node->pieces[i].domain);
    return status;
}

static void destroy(rill_source *source) {
    rill_node_free(((node_source *)source)->node);
}

static const rill_source_ops ops = {.name = "node",
                                    .reader_size = sizeof(node_reader),
                                    .advance = advance,
                                    .layout = layout,
                                    .destroy = destroy};

rill_source *rill_node_source(rill_node *node) {
    node_source *const s =
        rill_source_new(sizeof *s, &ops, node->type, RILL_FLAGS_ARRAY, node->count);
    if (!s) return NULL;
    s->node = node;
    node->references++;
    return &s->base;
}

rill_stream rill_of_node(rill_node *node) {
    if (!node) return rill_stream_failed(rill_fail(RILL_ERR_ARGUMENT, "the node is null"));
    return rill_stream_knowing(rill_stream_from(rill_node_source(node)), node->members);
}
