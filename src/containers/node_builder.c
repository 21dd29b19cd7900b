#include "base/arith.h"
#include "base/memory.h"
#include "containers/node.h"

#include <string.h>

/* Blocks stay small beside an arena's chunks, so that little of a huge page is left over. */
enum { FIRST_BLOCK = 1 << 10, LARGEST_BLOCK = 64 << 10 };

static rill_status new_block(rill_node_builder *b, rill_type type, int32_t domain,
                             uint64_t expected) {
    if (!b->arena_count) {
        if (!rill_reserve(&b->arenas, &b->arena_capacity, 1, sizeof *b->arenas))
            return RILL_ERR_NO_MEMORY;
        b->arenas[b->arena_count++] = rill_arena_on(domain);
    }
    rill_arena_move(b->arenas, domain);
    b->block_bytes = rill_least(rill_most(2 * b->block_bytes, FIRST_BLOCK), LARGEST_BLOCK);
    const uint64_t room = expected ? expected : rill_most(b->block_bytes / type.size, 1);
    b->next = rill_arena_alloc(b->arenas, room, type.size, type.align);
    b->room = b->next ? room : 0;
    return b->next ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* The piece that ends where the next element will go. */
static rill_piece *open_piece(rill_node_builder *b, size_t element_size, uint64_t origin) {
    rill_piece *const last = b->piece_count ? &b->pieces[b->piece_count - 1] : NULL;
    if (last && last->start == origin && last->data + last->count * element_size == b->next)
        return last;
    b->disordered |= last && last->start > origin;
    if (!rill_reserve(&b->pieces, &b->piece_capacity, b->piece_count + 1, sizeof *b->pieces))
        return NULL;
    b->pieces[b->piece_count] =
        (rill_piece){b->next, 0, origin, (uint32_t)b->piece_count, b->arenas->domain};
    return &b->pieces[b->piece_count++];
}

rill_status rill_node_builder_add(rill_node_builder *b, rill_type type, const rill_batch *batch,
                                  const rill_worker *worker, uint64_t expected) {
    const int32_t domain = worker->arena.domain;
    if (b->arena_count && b->arenas->domain != domain) b->room = 0;
    for (size_t done = 0; done < batch->count;) {
        const rill_status status =
            b->room ? RILL_OK : new_block(b, type, domain, expected ? expected - done : 0);
        if (status) return status;
        rill_piece *const piece = open_piece(b, type.size, worker->origin);
        if (!piece) return RILL_ERR_NO_MEMORY;
        const size_t n = rill_least(batch->count - done, b->room);
        memcpy(b->next, (const char *)batch->data + done * type.size, n * type.size);
        b->next += n * type.size;
        b->room -= n;
        piece->count += n;
        done += n;
    }
    return RILL_OK;
}

static int by_run(const void *left, const void *right) {
    const rill_piece *const a = left;
    const rill_piece *const b = right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void put_in_order(rill_node_builder *b) {
    if (b->disordered) qsort(b->pieces, b->piece_count, sizeof *b->pieces, by_run);
    b->disordered = false;
}

/* From the back, into the room that `b` has there. */
static void merge_pieces(rill_node_builder *b, rill_node_builder *other) {
    put_in_order(b);
    put_in_order(other);
    size_t left = b->piece_count;
    size_t right = other->piece_count;
    for (size_t to = left + right; right;) {
        const bool own = left && b->pieces[left - 1].start > other->pieces[right - 1].start;
        b->pieces[--to] = own ? b->pieces[--left] : other->pieces[--right];
    }
}

rill_status rill_node_builder_merge(rill_node_builder *b, rill_node_builder *other) {
    if (!other->piece_count) return RILL_OK;
    if (!rill_reserve(&b->pieces, &b->piece_capacity, b->piece_count + other->piece_count,
                      sizeof *b->pieces) ||
        !rill_reserve(&b->arenas, &b->arena_capacity, b->arena_count + other->arena_count,
                      sizeof *b->arenas))
        return RILL_ERR_NO_MEMORY;
    merge_pieces(b, other);
    memcpy(b->arenas + b->arena_count, other->arenas, other->arena_count * sizeof *b->arenas);
    b->piece_count += other->piece_count;
    b->arena_count += other->arena_count;
    other->piece_count = other->arena_count = 0;
    return RILL_OK;
}

rill_status rill_node_builder_finish(rill_node_builder *b, rill_type type, rill_node **out) {
    rill_node *const node = rill_malloc(1, sizeof *node);
    if (!node) return RILL_ERR_NO_MEMORY;
    put_in_order(b);
    uint64_t count = 0;
    for (size_t i = 0; i < b->piece_count; i++) {
        b->pieces[i].start = count;
        count += b->pieces[i].count;
    }
    *node = (rill_node){1, type, {0}, count, b->pieces, b->piece_count, b->arenas, b->arena_count};
    *b = (rill_node_builder){0};
    *out = node;
    return RILL_OK;
}

void rill_node_builder_free(rill_node_builder *b) {
    for (size_t i = 0; i < b->arena_count; i++) rill_arena_release(&b->arenas[i]);
    free(b->arenas);
    free(b->pieces);
}
