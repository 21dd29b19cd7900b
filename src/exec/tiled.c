/* The source is wrapped in one whose indexes count all the positions, in the tiling's order. So
 * runs, claims and joins are as for any other. */
#include "exec/tiled.h"

enum {
    SPARSEST = 64, /* positions for each element, past which passing over pieces costs too much */
    /* After a piece of up to so many bytes, what is prefetched is the next one. */
    SHORT_PIECE = 32 << 10,
    /* The least indexes that are worth doing in another domain, and the most such stretches. */
    LEAST_STRETCH = 1 << 14,
    MOST_STRETCHES = 1 << 14
};

typedef struct tiled {
    rill_source base;
    const rill_segment *plain;
    const rill_tiling *tiling;
} tiled;

/* The indexes from `first` on are of `length` consecutive positions. */
typedef struct piece {
    uint64_t first;
    uint64_t length;
    uint64_t position;
    uint64_t like; /* how many follow it along the fastest inner axis */
} piece;

typedef struct tiled_reader {
    rill_reader base;
    rill_reader *plain;
    piece now;
    piece later; /* the one after it */
    /* The indexes that the plain reader's range stands for, and how many elements it has given. */
    uint64_t from;
    uint64_t to;
    uint64_t given;
} tiled_reader;

static uint64_t places_on(const rill_strides *s) {
    uint64_t places = 1;
    for (size_t d = 0; d < s->rank; d++) places *= s->length[d];
    return places;
}

static uint64_t position_on(const rill_strides *s, uint64_t place) {
    uint64_t position = 0;
    for (size_t d = 0; d < s->rank; place /= s->length[d++])
        position += place % s->length[d] * s->pitch[d];
    return position;
}

static piece piece_at(const rill_tiling *t, uint64_t index) {
    const uint64_t rows = places_on(&t->inner);
    const uint64_t in_slab = index % (rows * t->row);
    const uint64_t start = in_slab / (rows * t->piece) * t->piece;
    const uint64_t length = rill_least(t->piece, t->row - start);
    const uint64_t in_tile = in_slab - start * rows;
    const uint64_t row = in_tile / length;
    return (piece){index - in_tile % length, length,
                   position_on(&t->outer, index / (rows * t->row)) + position_on(&t->inner, row) +
                       start,
                   t->inner.length[0] - 1 - row % t->inner.length[0]};
}

static inline piece piece_after(const rill_tiling *t, const piece *p) {
    if (!p->like) return piece_at(t, p->first + p->length);
    return (piece){p->first + p->length, p->length, p->position + t->inner.pitch[0], p->like - 1};
}

/* The source's first index in the segment whose position is not below this one. */
static uint64_t index_for(const rill_segment *s, uint64_t position) {
    const rill_source_ops *const ops = s->source->ops;
    const uint64_t index =
        ops->indexes_before ? ops->indexes_before(s->source, position) : position;
    return rill_least(rill_most(index, s->first), s->first + s->extent);
}

static rill_status open_reader(rill_reader *reader) {
    const rill_source *const source = ((const tiled *)reader->source)->plain->source;
    rill_reader *const plain =
        rill_arena_zeroed(&reader->worker->arena, source->ops->reader_size, 2 * RILL_CACHE_LINE);
    if (!plain) return RILL_ERR_NO_MEMORY;
    *plain =
        (rill_reader){.source = source, .worker = reader->worker, .capacity = reader->capacity};
    ((tiled_reader *)reader)->plain = plain;
    return source->ops->open ? source->ops->open(plain) : RILL_OK;
}

static void close_reader(rill_reader *reader) {
    rill_reader *const plain = ((tiled_reader *)reader)->plain;
    if (plain && plain->source->ops->close) plain->source->ops->close(plain);
}

static void start_range(tiled_reader *r, const tiled *t) {
    r->from = r->base.next;
    if (r->from - r->now.first >= r->now.length) {
        r->now =
            r->from - r->later.first < r->later.length ? r->later : piece_at(t->tiling, r->from);
        r->later = piece_after(t->tiling, &r->now);
    }
    r->to = rill_least(r->now.first + r->now.length, r->base.end);
    r->given = 0;
    r->plain->next = index_for(t->plain, r->now.position + (r->from - r->now.first));
    r->plain->end = index_for(t->plain, r->now.position + (r->to - r->now.first));
}

static void look_ahead(const tiled_reader *r, size_t n) {
    const rill_source *const source = r->plain->source;
    rill_ahead *const ahead = &r->base.worker->ahead;
    const uint64_t in_piece = r->from - r->now.first + r->given;
    rill_ahead_reset(ahead);
    for (uint32_t i = 0; i < source->followed_count; i++) {
        const rill_followed array = source->followed[i];
        if (array.stride > RILL_CACHE_LINE) continue;
        const uintptr_t now =
            (r->now.position + in_piece) * array.stride + RILL_AHEAD_SHARED_DISTANCE;
        const uintptr_t later = (r->later.position + in_piece) * array.stride;
        ahead->at[ahead->arrays] =
            array.address + (r->now.length * array.stride > SHORT_PIECE ? now : later);
        ahead->bytes[ahead->arrays++] = n * array.stride;
    }
}

/* `next` moves only once the plain reader's range is used up. */
static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    tiled_reader *const r = (tiled_reader *)reader;
    rill_reader *const plain = r->plain;
    const rill_source_ops *const ops = plain->source->ops;
    rill_status status = RILL_OK;
    if (plain->next == plain->end || r->from != reader->next)
        start_range(r, (const tiled *)reader->source);
    if (plain->next < plain->end) {
        const size_t n = rill_least(most, plain->end - plain->next);
        batch->position = plain->next;
        look_ahead(r, n);
        status = ops->advance(plain, n, batch);
        if (ops->indexes_before) look_ahead(r, batch->count); /* in place of its own guess */
        r->given += batch->count;
    }
    if (plain->next == plain->end) reader->next = r->to;
    return status;
}

/* The end of the last of a piece and its likes that starts below an index of the source. */
static uint64_t end_of_likes(const tiled *t, const piece *p, uint64_t bound) {
    uint64_t low = 0;
    for (uint64_t high = p->like + 1; high - low > 1;) {
        const uint64_t middle = low + (high - low) / 2;
        if (index_for(t->plain, p->position + middle * t->tiling->inner.pitch[0]) < bound)
            low = middle;
        else
            high = middle;
    }
    return p->first + (low + 1) * p->length;
}

static rill_status layout(const rill_source *source, rill_layout *out) {
    const tiled *const t = (const tiled *)source;
    const uint64_t least = rill_most(LEAST_STRETCH, source->extent / MOST_STRETCHES);
    rill_layout plain = {0};
    rill_status status = rill_source_layout(t->plain->source, &plain);
    for (uint64_t at = 0, end; plain.count && at < source->extent && !status; at = end) {
        end = rill_least(at + least, source->extent);
        const uint64_t middle = at + (end - at) / 2;
        const piece p = piece_at(t->tiling, middle);
        const rill_extent home =
            rill_layout_at(&plain, 0, index_for(t->plain, p.position + (middle - p.first)));
        end = rill_most(end, end_of_likes(t, &p, home.end));
        status = rill_layout_add(out, end, home.domain);
    }
    rill_layout_free(&plain);
    return status;
}

static const rill_source_ops ops = {.name = "tiles",
                                    .reader_size = sizeof(tiled_reader),
                                    .open = open_reader,
                                    .advance = advance,
                                    .close = close_reader,
                                    .layout = layout};

bool rill_positions_rise(const rill_segment *segment) {
    const rill_source *const s = segment->source;
    return !segment->in_order &&
           (s->flags & (RILL_FLAG_INDEXED | RILL_FLAG_COARSE)) == RILL_FLAG_INDEXED &&
           (!s->position_span || s->rising);
}

bool rill_can_tile(const rill_segment *segment, const rill_tiling *tiling) {
    const rill_source *const s = segment->source;
    if (!rill_positions_rise(segment) || !s->demand.any_order) return false;
    if (s->stored || s->ops->whole_leaves) return false; /* pieces would cost these far more */
    if (s->position_span && !s->ops->indexes_before) return false;
    return segment->extent >= tiling->extent / SPARSEST &&
           index_for(segment, tiling->extent) == segment->first + segment->extent;
}

rill_status rill_drive_tiled(rill_run *run, const rill_segment *segment, const rill_collector *c,
                             void *result) {
    if (!c->tiling || !rill_can_tile(segment, c->tiling))
        return rill_drive(run, segment, c, result);
    tiled t = {*segment->source, segment, c->tiling};
    t.base.ops = &ops;
    t.base.flags = RILL_FLAG_INDEXED;
    t.base.extent = c->tiling->extent;
    rill_segment reordered = *segment;
    reordered.source = &t.base;
    reordered.first = 0;
    reordered.extent = t.base.extent;
    reordered.flags &= ~(rill_flags)RILL_FLAG_SUBSIZED;
    run->tiled = true;
    return rill_drive(run, &reordered, c, result);
}
