#include "io/hdf5/tree.h"

#include "base/arith.h"

#include <stdlib.h>
#include <string.h>

enum { LAYOUT = 8, CONTINUATION = 16, MOST_BLOCKS = 64, NODE_HEAD = 24 };

static rill_status damaged(void) {
    (void)rill_fail(RILL_ERR_IO, "cannot be read: the index of its chunks is damaged");
    return RILL_ERR_IO;
}

static bool holds(const rill_h5_tree *t, uint64_t address, uint64_t size) {
    return rill_add_saturating(rill_add_saturating(t->base, address), size) <= t->end;
}

static rill_status load(const rill_h5_tree *t, int fd, uint64_t address, uint64_t size,
                        rill_h5_buffer *to) {
    const rill_status status = holds(t, address, size) ? rill_h5_reserve(to, size) : damaged();
    return status ? status : rill_h5_read_bytes(fd, t->base + address, size, to->data);
}

/* An object header: messages in blocks, some of which name further blocks. */
typedef struct header {
    struct {
        uint64_t address;
        uint64_t size;
    } block[MOST_BLOCKS];
    size_t blocks;
    size_t type_size;   /* of a message's first field, which its size follows */
    size_t prefix_size; /* of a message */
    size_t margin;      /* on either side of a further block's messages */
} header;

enum { LONGEST_START = 34 };

static header start_header(const uint8_t *start, uint64_t address) {
    if (memcmp(start, "OHDR\2", 5) != 0)
        return (header){{{address + 16, rill_h5_number(start + 8, 4)}}, start[0] == 1, 2, 8, 0};
    const uint8_t flags = start[5];
    const size_t at = 6 + (flags & 0x20 ? 16U : 0) + (flags & 0x10 ? 4U : 0);
    const size_t width = (size_t)1 << (flags & 3);
    return (header){
        {{address + at + width, rill_h5_number(start + at, width)}}, 1, 1, flags & 4 ? 6 : 4, 4};
}

/* Returns whether the layout is among the messages. */
static bool scan(rill_h5_tree *t, header *h, const uint8_t *at, size_t left) {
    enum { THIRD_FORM = 3, CHUNKED = 2 };
    while (left >= h->prefix_size) {
        const uint64_t type = rill_h5_number(at, h->type_size);
        const size_t size = rill_h5_number(at + h->type_size, 2);
        const uint8_t *const body = at + h->prefix_size;
        if (size > left - h->prefix_size) break;
        if (type == LAYOUT && size >= 11 && body[0] == THIRD_FORM && body[1] == CHUNKED &&
            body[2]) {
            t->rank = body[2] - 1U;
            t->root = rill_h5_number(body + 3, 8);
        }
        if (type == LAYOUT) return true;
        if (type == CONTINUATION && size >= 16 && h->blocks < MOST_BLOCKS) {
            h->block[h->blocks].address = rill_h5_number(body, 8) + h->margin;
            h->block[h->blocks++].size = rill_h5_number(body + 8, 8) - 2 * h->margin;
        }
        at = body + size;
        left -= h->prefix_size + size;
    }
    return false;
}

rill_status rill_h5_tree_find(rill_h5_tree *tree, int fd, uint64_t address) {
    rill_h5_buffer bytes = {0};
    header h = {0};
    rill_status status = load(tree, fd, address, LONGEST_START, &bytes);
    if (!status) h = start_header(bytes.data, address);
    for (size_t i = 0; i < h.blocks; i++) {
        status = load(tree, fd, h.block[i].address, h.block[i].size, &bytes);
        if (status || scan(tree, &h, bytes.data, h.block[i].size)) break;
    }
    free(bytes.data);
    return status;
}

/* An entry has a chunk's size and skipped filters, its corner with one more axis, and an address.
 * Above the leaves, those are the least corner below a child, and the child's address. */
static size_t entry_size(const rill_h5_tree *t) {
    return 8 * ((size_t)t->rank + 3);
}

static uint64_t corner_of(const uint8_t *entry, uint32_t axis) {
    return rill_h5_number(entry + 8 + 8 * (size_t)axis, 8);
}

static int compare(const uint8_t *entry, const uint64_t *corner, uint32_t rank) {
    for (uint32_t k = 0; k < rank; k++)
        if (corner_of(entry, k) != corner[k]) return corner_of(entry, k) < corner[k] ? -1 : 1;
    return 0;
}

static bool precedes(const rill_h5_tree *t, const uint8_t *a, const uint8_t *b) {
    uint32_t k = 0;
    while (k + 1 < t->rank && corner_of(a, k) == corner_of(b, k)) k++;
    return corner_of(a, k) < corner_of(b, k);
}

static const uint8_t *entry_at(const rill_h5_tree *t, const rill_h5_trail *node, size_t i) {
    return node->entries.data + i * entry_size(t);
}

typedef struct search {
    const rill_h5_tree *tree;
    int fd;
    const uint64_t *chunk;
    const uint64_t *extent;
    const uint64_t *corner;
} search;

/* A node has no checksum, and a chunk whose corner is spoilt would seem never to be written. */
static bool is_sound(const search *s, rill_h5_trail *node) {
    const rill_h5_tree *const t = s->tree;
    node->strays = false;
    for (size_t i = 0; i < node->count; i++) {
        const uint8_t *const entry = entry_at(t, node, i);
        if (i && !precedes(t, entry_at(t, node, i - 1), entry)) return false;
        for (uint32_t k = 0; k < t->rank; k++) {
            if (corner_of(entry, k) % s->chunk[k]) return false;
            node->strays |= corner_of(entry, k) >= s->extent[k];
        }
    }
    return true;
}

static rill_status visit(const search *s, uint64_t address, rill_h5_trail *node) {
    const rill_h5_tree *const t = s->tree;
    if (node->loaded && node->address == address) return RILL_OK;
    node->loaded = false;
    rill_status status = load(t, s->fd, address, NODE_HEAD, &node->entries);
    if (status) return status;
    const uint8_t *const head = node->entries.data;
    if (memcmp(head, "TREE\1", 5) != 0) return damaged();
    node->address = address;
    node->level = head[5];
    node->count = rill_h5_number(head + 6, 2);
    node->neighbours[0] = rill_h5_number(head + 8, 8);
    node->neighbours[1] = rill_h5_number(head + 16, 8);
    status = load(t, s->fd, address + NODE_HEAD, node->count * entry_size(t), &node->entries);
    if (status) return status;
    node->loaded = is_sound(s, node);
    return node->loaded ? RILL_OK : damaged();
}

/* Moves *node one down the trail, where it visits a node that must have entries. */
static rill_status go_on(const search *s, uint64_t address, int level, rill_h5_trail **node) {
    rill_h5_trail *const above = *node;
    if (!above->below && !(above->below = calloc(1, sizeof *above))) return rill_h5_no_memory();
    *node = above->below;
    const rill_status status = visit(s, address, *node);
    return status || ((*node)->level == level && (*node)->count) ? status : damaged();
}

/* The last entry that is not after the corner, or else the first. */
static const uint8_t *entry_for(const search *s, const rill_h5_trail *node) {
    size_t low = 1;
    for (size_t high = node->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare(entry_at(s->tree, node, middle), s->corner, s->tree->rank) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return entry_at(s->tree, node, low - 1);
}

static uint64_t address_of(const rill_h5_tree *t, const uint8_t *entry) {
    return rill_h5_number(entry + entry_size(t) - 8, 8);
}

/* A chunk is absent only if this is the leaf for it, and no corner here can be its own, spoilt. */
static rill_status check_absence(const search *s, rill_h5_trail *leaf) {
    const rill_h5_tree *const t = s->tree;
    rill_h5_trail *other = leaf;
    for (int right = 0; right < 2; right++) {
        if (leaf->neighbours[right] == UINT64_MAX) continue;
        const rill_status status = go_on(s, leaf->neighbours[right], 0, &other);
        if (status) return status;
        const rill_h5_trail *const before = right ? leaf : other;
        const uint8_t *const last = entry_at(t, before, before->count - 1);
        const uint8_t *const first = entry_at(t, right ? other : leaf, 0);
        if (!precedes(t, last, first) || (right ? compare(first, s->corner, t->rank) <= 0
                                                : compare(last, s->corner, t->rank) >= 0))
            return damaged();
    }
    return leaf->strays ? damaged() : RILL_OK;
}

rill_status rill_h5_tree_search(const rill_h5_tree *tree, int fd, rill_h5_trail *trail,
                                const uint64_t *chunk, const uint64_t *extent,
                                const uint64_t *corner, rill_h5_chunk *out) {
    const search s = {tree, fd, chunk, extent, corner};
    *out = (rill_h5_chunk){0};
    if (tree->root == UINT64_MAX) return RILL_OK;
    rill_status status = visit(&s, tree->root, trail);
    if (status || !trail->count) return status || !trail->level ? status : damaged();
    while (!status && trail->level)
        status = go_on(&s, address_of(tree, entry_for(&s, trail)), trail->level - 1, &trail);
    if (status) return status;
    const uint8_t *const entry = entry_for(&s, trail);
    if (compare(entry, corner, tree->rank)) return check_absence(&s, trail);
    const uint64_t address = address_of(tree, entry);
    *out = (rill_h5_chunk){tree->base + address, rill_h5_number(entry, 4),
                           (uint32_t)rill_h5_number(entry + 4, 4)};
    return out->size && holds(tree, address, out->size) ? RILL_OK : damaged();
}

void rill_h5_trail_free(rill_h5_trail *trail) {
    free(trail->entries.data);
    if (trail->below) rill_h5_trail_free(trail->below);
    free(trail->below);
}
