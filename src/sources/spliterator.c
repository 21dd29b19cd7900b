/* A caller's spliterator. It is pulled in order, unless `prepare` cuts it into pieces: then each
 * index of the source is one piece. */
#include "base/arith.h"
#include "base/error.h"
#include "base/fpenv.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/type.h"
#include "exec/team.h"
#include "pipeline/characteristics.h"
#include "pipeline/kernel.h"
#include "sources/buffered.h"
#include "sources/pull.h"

#include <inttypes.h>
#include <stdatomic.h>

/* Enough to even out pieces of unequal cost. */
enum { PIECES_PER_THREAD = 8 };

/* A piece may be a null pointer, so its presence is kept apart. */
typedef struct slot {
    void *piece;
    bool filled;
} slot;

typedef struct foreign {
    rill_source base;
    rill_spliterator_def def;
    uint64_t size; /* that it promised, or RILL_UNKNOWN_SIZE */
    slot whole;
    slot *slots; /* in order; `whole` until it is split */
    size_t slot_count;
    _Atomic uint64_t given; /* elements, and pieces that have ended; counted if it is sized */
    _Atomic size_t ended;
} foreign;

typedef struct foreign_reader {
    rill_buffered_reader base;
    void *spare; /* for an element that should not exist */
} foreign_reader;

/* Holds a sized spliterator to its word, before a surplus reaches a result of that size. */
static rill_status account(foreign *f, size_t count) {
    if (f->size == RILL_UNKNOWN_SIZE) return RILL_OK;
    if (count && atomic_fetch_add(&f->given, count) + count > f->size)
        return rill_fail(RILL_ERR_CALLBACK, "it gave more than its size of %" PRIu64, f->size);
    if (!count && atomic_fetch_add(&f->ended, 1) + 1 == f->slot_count && f->given < f->size)
        return rill_fail(RILL_ERR_CALLBACK, "it gave %" PRIu64 " elements for a size of %" PRIu64,
                         (uint64_t)f->given, f->size);
    return RILL_OK;
}

static rill_status read_piece(foreign *f, size_t index, void *out, size_t most, size_t *count) {
    rill_status status = rill_pull(f->def.try_advance, f->slots[index].piece, out, most, count);
    if (!status) status = account(f, *count);
    return status ? rill_fail_within(status, "spliterator") : RILL_OK;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    foreign *const f = (foreign *)reader->source;
    const foreign_reader *const r = (const foreign_reader *)reader;
    batch->data = r->base.buffer;
    if (f->slot_count > 1) {
        const rill_status status =
            read_piece(f, reader->next, r->base.buffer, reader->capacity, &batch->count);
        reader->next += !batch->count;
        return status;
    }
    const rill_status status = read_piece(f, 0, r->base.buffer, most, &batch->count);
    if (status) return status;
    reader->next += batch->count;
    reader->exhausted = !batch->count || reader->next == f->size;
    /* Nobody reads past the promised size, so a surplus would go unseen. */
    size_t surplus;
    return batch->count && reader->exhausted ? read_piece(f, 0, r->spare, 1, &surplus) : RILL_OK;
}

static rill_status open_reader(rill_reader *reader) {
    const rill_type type = reader->source->type;
    foreign_reader *const r = (foreign_reader *)reader;
    r->spare = rill_arena_alloc(&reader->worker->arena, 1, type.size, type.align);
    return r->spare ? rill_buffered_open(reader) : RILL_ERR_NO_MEMORY;
}

/* A piece owns a span of slots. It leaves the first half to its prefix, and takes the second. */
static rill_status split(foreign *f, slot *span, size_t length) {
    void *prefix = NULL;
    if (length == 1) return RILL_OK;
    rill_status status;
    RILL_IN_DEFAULT_FPENV(status = f->def.try_split(span->piece, &prefix));
    if (status || !prefix) return status;
    span[length / 2] = *span;
    span->piece = prefix;
    status = split(f, span, length / 2);
    return status ? status : split(f, span + length / 2, length - length / 2);
}

static rill_status cut(foreign *f, size_t most) {
    slot *const slots = rill_calloc(most, sizeof *slots);
    if (!slots) return RILL_ERR_NO_MEMORY;
    slots[0] = f->whole;
    const rill_status status = split(f, slots, most);
    f->slots = slots;
    f->slot_count = 0;
    for (size_t i = 0; i < most; i++)
        if (slots[i].filled) slots[f->slot_count++] = slots[i];
    return status;
}

static rill_status prepare(rill_source *source, rill_demand demand) {
    foreign *const f = (foreign *)source;
    if (!f->def.try_split || !demand.any_cut || !demand.settings->parallel) return RILL_OK;
    const size_t team = rill_team_limit(demand.settings->threads);
    const rill_status status = team > 1 ? cut(f, team * PIECES_PER_THREAD) : RILL_OK;
    if (status) return rill_fail_within(status, "spliterator");
    if (f->slot_count == 1) return RILL_OK;
    source->flags &= ~(rill_flags)RILL_FLAGS_SIZE;
    source->flags |= RILL_FLAG_INDEXED | RILL_FLAG_COARSE;
    source->extent = f->slot_count;
    return RILL_OK;
}

static rill_status layout(const rill_source *source, rill_layout *out) {
    const foreign *const f = (const foreign *)source;
    rill_topology topology;
    if (!f->def.domain || f->slot_count == 1) return RILL_OK;
    rill_status status = rill_get_topology(&topology);
    for (size_t i = 0; !status && i < f->slot_count; i++) {
        int32_t domain;
        RILL_IN_DEFAULT_FPENV(domain = f->def.domain(f->slots[i].piece));
        const bool exists = domain >= 0 && (uint32_t)domain < topology.domains;
        status = rill_layout_add(out, i + 1, exists ? domain : RILL_NO_DOMAIN);
    }
    return status;
}

static void destroy(rill_source *source) {
    foreign *const f = (foreign *)source;
    for (size_t i = 0; f->def.destroy && i < f->slot_count; i++)
        RILL_IN_DEFAULT_FPENV(f->def.destroy(f->slots[i].piece));
    if (f->slots != &f->whole) free(f->slots);
}

static const rill_source_ops ops = {.name = "spliterator",
                                    .reader_size = sizeof(foreign_reader),
                                    .prepare = prepare,
                                    .open = open_reader,
                                    .advance = advance,
                                    .layout = layout,
                                    .destroy = destroy};

static rill_status check(const rill_spliterator_def *def, const void *piece, uint64_t *size) {
    const uint32_t claims = def->characteristics;
    const rill_status status = rill_type_check(def->type);
    if (status) return status;
    if (!def->try_advance) return rill_fail(RILL_ERR_ARGUMENT, "try_advance is null");
    if (claims & ~(uint32_t)RILL_FLAGS_PUBLIC)
        return rill_fail(RILL_ERR_ARGUMENT, "the characteristics %#x hold an unknown flag", claims);
    if ((claims & RILL_SPLIT_SORTED) && def->type.kind == RILL_RECORD)
        return rill_fail(RILL_ERR_ARGUMENT, "records have no natural order to be sorted in");
    if (!(claims & RILL_SPLIT_SIZED)) return RILL_OK;
    if (!def->estimate_size)
        return rill_fail(RILL_ERR_ARGUMENT, "it is sized but estimate_size is null");
    RILL_IN_DEFAULT_FPENV(*size = def->estimate_size(piece));
    if (*size > RILL_MAX_EXTENT) return rill_fail(RILL_ERR_LIMIT, "its size is 2^63 or more");
    return RILL_OK;
}

rill_stream rill_of_spliterator(const rill_spliterator_def *def, void *piece) {
    rill_spliterator_def d;
    uint64_t size = RILL_UNKNOWN_SIZE;
    rill_status status = rill_adopt_struct(
        &d, sizeof d, RILL_SIZE_THROUGH(rill_spliterator_def, destroy), def, "definition");
    if (!status) status = check(&d, piece, &size);
    /* A source that is sized and empty is never read, so its word could not be checked. */
    const bool sized = size && size != RILL_UNKNOWN_SIZE;
    const rill_flags flags =
        (d.characteristics & ~(rill_flags)RILL_FLAGS_SIZE) | (sized ? RILL_FLAGS_SIZE : 0);
    foreign *const f =
        status ? NULL : rill_source_new(sizeof *f, &ops, d.type, flags, sized ? size : 0);
    if (!f) {
        const rill_stream failed = rill_stream_failed(
            rill_fail_within(status ? status : RILL_ERR_NO_MEMORY, "spliterator"));
        if (d.destroy) RILL_IN_DEFAULT_FPENV(d.destroy(piece));
        return failed;
    }
    f->def = d;
    f->size = size;
    f->whole = (slot){piece, true};
    f->slots = &f->whole;
    f->slot_count = 1;
    f->base.signature = (uintptr_t)d.try_advance;
    return rill_stream_from(&f->base);
}
