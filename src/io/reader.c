/* A reader walks one excerpt at a time, in logical order or, when order cannot matter, in storage
 * order. It loads a tile of consecutive elements of that walk, or borrows one from the
 * shelf if the excerpt is chunked, and lends batches from it. */
#include "io/reader.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"
#include "io/descriptor.h"
#include "io/strided_read.h"
#include "io/unpack.h"

#include <string.h>

/* A tile across the storage order takes a short run from every column, so it has to be large for
 * those runs to be worth a call each. */
#define TRANSPOSING_TILE ((size_t)8 << 20)
#define SMALLEST_TILE 4096
/* Runs of so many consecutive positions make batches of their own, which need no list of them. */
#define LONG_RUN 128

typedef struct file_reader {
    rill_reader base;
    const rill_excerpt *excerpt; /* the file that is open, if not null */
    rill_strided_file file;
    rill_unpacker unpacker;
    rill_borrower borrower;
    /* The axes of the excerpt, or of its shelved tile, as they are walked. The steps give
     * positions.
     */
    rill_axes order;
    rill_axes walk;     /* the same, simplified; the steps give indexes */
    rill_origin origin; /* of both */
    uint64_t *offsets;  /* of a batch, if positions are wanted */
    uint8_t *own_tile;
    const uint8_t *tile;
    uint64_t tile_first; /* an index in the excerpt */
    uint64_t tile_count;
} file_reader;

static const rill_file_source *source_of(const file_reader *r) {
    return (const rill_file_source *)r->base.source;
}

static bool transposes(const rill_file_source *source, const rill_excerpt *excerpt) {
    return excerpt->transposed && !source->demand.any_order;
}

static size_t tile_size_for(const rill_file_source *source, const rill_excerpt *excerpt) {
    return rill_least(excerpt->count * excerpt->dtype.size,
                      transposes(source, excerpt) ? TRANSPOSING_TILE : RILL_PIECE);
}

static rill_status prepare(rill_source *source, rill_demand demand) {
    rill_file_source *const files = (rill_file_source *)source;
    files->demand = demand;
    source->rising = demand.any_order;
    for (const rill_excerpt *p = files->excerpts; p < files->excerpts + files->excerpt_count; p++) {
        source->rising &= !p->transposed;
        if (!p->chunked) continue;
        rill_choose_file_tiles(p->chunked->axis, p->rank, p->dtype.size, demand.any_order);
        if (!files->shelf && !(files->shelf = rill_shelf_new())) return RILL_ERR_NO_MEMORY;
    }
    return RILL_OK;
}

static rill_status open_reader(rill_reader *reader) {
    file_reader *r = (file_reader *)reader;
    const rill_file_source *source = source_of(r);
    bool scattered = false;
    size_t tile = 0;
    for (const rill_excerpt *p = source->excerpts; p < source->excerpts + source->excerpt_count;
         p++) {
        if (p->chunked) continue;
        tile = rill_most(tile, tile_size_for(source, p));
        scattered = scattered || p->rank > 1 || (p->rank && p->axis[0].stride != p->dtype.size);
    }
    /* One block holds the batch buffers and the masks, then the window, then the tile. */
    const size_t most = rill_round_up(reader->capacity, RILL_CACHE_LINE) + RILL_CACHE_LINE;
    const size_t batch = most * sizeof(double);
    const size_t window = scattered ? RILL_PIECE : 0;
    uint8_t *const block = rill_arena_alloc(
        &reader->worker->arena, 3 * batch + 2 * most + window + tile + RILL_UNPACK_SLACK, 1,
        RILL_CACHE_LINE);
    if (!block) return RILL_ERR_NO_MEMORY;
    uint8_t *const masks = block + 3 * batch;
    r->unpacker =
        (rill_unpacker){{block, block + batch}, {masks, masks + most}, source->base.type.kind};
    if (source->demand.positions) r->offsets = (void *)(block + 2 * batch);
    r->file.window = masks + 2 * most;
    r->own_tile = r->file.window + window;
    r->borrower.shelf = source->shelf;
    return RILL_OK;
}

static void leave(file_reader *r) {
    rill_shelf_leave_file(&r->borrower);
    if (r->excerpt) rill_file_close(&r->file.fd);
    r->excerpt = NULL;
}

static void close_reader(rill_reader *reader) {
    leave((file_reader *)reader);
    rill_borrower_free(&((file_reader *)reader)->borrower);
}

/* The last excerpt that starts at or before the index, which passes over those without elements. */
static const rill_excerpt *excerpt_at(const rill_file_source *source, uint64_t index) {
    size_t low = 0;
    for (size_t high = source->excerpt_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (source->excerpts[middle].first <= index)
            low = middle;
        else
            high = middle;
    }
    return &source->excerpts[low];
}

static rill_status enter(file_reader *r, const rill_excerpt *excerpt) {
    leave(r);
    const rill_status status =
        rill_file_reopen(excerpt->path, &r->file.fd, excerpt->in_flux ? NULL : &excerpt->stamp);
    if (status != RILL_OK) return status;
    r->excerpt = excerpt;
    r->file.value_size = excerpt->dtype.size;
    r->tile_count = 0;
    if (excerpt->chunked) return RILL_OK;
    r->order.rank = excerpt->rank;
    memcpy(r->order.axis, excerpt->axis, excerpt->rank * sizeof(rill_axis));
    r->origin = excerpt->origin;
    if (source_of(r)->demand.any_order) {
        rill_axes_face_forward(&r->order, &r->origin);
        (void)rill_axes_sort(&r->order);
    }
    r->walk = r->order;
    rill_axes_number(&r->walk);
    rill_axes_simplify(&r->walk, excerpt->dtype.size);
    return RILL_OK;
}

/* How many elements to load. A transposing tile outgrows short ranges by doubling, since it costs
 * as many calls for one row as for many, and the next range is likely to be in it. */
static uint64_t tile_budget(const file_reader *r) {
    const size_t size = r->file.value_size;
    uint64_t wanted = rill_most(r->base.end - r->base.next, SMALLEST_TILE / size);
    if (transposes(source_of(r), r->excerpt)) wanted = rill_most(wanted, 2 * r->tile_count);
    return rill_least(wanted, tile_size_for(source_of(r), r->excerpt) / size);
}

/* A file that is saved again in place reads as a mixture of old and new. One look after the last
 * read of a range, or of the file, vouches for all reads before it. Ahead of a short circuit, any
 * read may be the last. */
static rill_status check_unchanged(const file_reader *r, uint64_t tile_end) {
    const bool last = source_of(r)->demand.short_circuit || tile_end == r->excerpt->count ||
                      r->excerpt->first + tile_end >= r->base.end;
    return last && !r->excerpt->in_flux ? rill_file_check(r->file.fd, &r->excerpt->stamp) : RILL_OK;
}

/* A tile is a box: a range of the first axis whose rows fit the budget, and all of those after. */
static rill_status load_tile(file_reader *r, uint64_t index) {
    const uint64_t budget = tile_budget(r);
    uint32_t k = 0;
    while (r->walk.axis[k].step > budget) k++;
    const rill_axis *cut = &r->walk.axis[k];
    rill_odometer corner;
    rill_odometer_seek(&corner, r->walk.axis, k + 1, index / cut->step);

    rill_axes box;
    box.rank = r->walk.rank - k;
    memcpy(box.axis, cut, box.rank * sizeof(rill_axis));
    const uint64_t rows = rill_least(budget / cut->step, cut->extent - corner.index[k]);
    box.axis[0].extent = rows;
    rill_status status =
        rill_read_strided(&r->file, r->origin.offset + corner.offset, &box, r->own_tile);
    if (status == RILL_OK) status = check_unchanged(r, corner.element + rows * cut->step);
    r->tile_first = corner.element;
    r->tile_count = status == RILL_OK ? rows * cut->step : 0;
    r->tile = r->own_tile;
    memset(r->own_tile + r->tile_count * r->file.value_size, 0, RILL_UNPACK_SLACK);
    return status;
}

static rill_status borrow_tile(file_reader *r, uint64_t index) {
    const rill_excerpt *const excerpt = r->excerpt;
    r->tile_count = 0;
    const rill_status status = rill_shelf_borrow(&r->borrower, excerpt, r->file.fd, index);
    if (status) return status;
    const rill_block *const box = &r->borrower.tile->box;
    r->tile = r->borrower.tile->data;
    r->tile_first = box->first;
    r->tile_count = box->count;
    r->origin = excerpt->origin;
    r->order.rank = excerpt->rank;
    for (uint32_t k = 0; k < excerpt->rank; k++) {
        r->order.axis[k] =
            (rill_axis){.extent = box->axis[k].length, .step = excerpt->axis[k].step};
        r->origin.element += box->axis[k].begin * excerpt->axis[k].step;
    }
    rill_axes_simplify(&r->order, 0);
    return RILL_OK;
}

/* Writes the positions, within the file, of n elements of the walk. */
static void list_positions(const file_reader *r, uint64_t index, uint64_t *restrict out, size_t n) {
    const rill_axes *order = &r->order;
    const uint32_t outer = order->rank - 1;
    const rill_axis line = order->axis[outer];
    rill_odometer at;
    rill_odometer_seek(&at, order->axis, outer, index / line.extent);
    for (uint64_t start = index % line.extent; n > 0; start = 0) {
        const size_t run = rill_least(n, line.extent - start);
        const uint64_t first = r->origin.element + at.element + start * line.step;
#pragma omp simd
        for (size_t i = 0; i < run; i++) out[i] = first + i * line.step;
        out += run;
        n -= run;
        (void)rill_odometer_next(&at, order->axis, outer);
    }
}

/* May shorten the batch. */
static void locate(const file_reader *r, uint64_t index, rill_batch *batch) {
    const uint32_t outer = r->order.rank - 1;
    const rill_axis line = r->order.axis[outer];
    batch->position = r->excerpt->position;
    if (rill_axes_consecutive(&r->order)) {
        batch->position += r->origin.element + index;
    } else if (line.step == 1 && line.extent >= LONG_RUN) {
        rill_odometer at;
        rill_odometer_seek(&at, r->order.axis, r->order.rank, index);
        batch->position += r->origin.element + at.element;
        batch->count = rill_least(batch->count, line.extent - at.index[outer]);
    } else {
        list_positions(r, index, r->offsets, batch->count);
        batch->offsets = r->offsets;
    }
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    file_reader *r = (file_reader *)reader;
    const rill_excerpt *excerpt = r->excerpt;
    rill_status status = RILL_OK;
    /* An index below the start wraps around, so one comparison tests both ends. */
    if (!excerpt || reader->next - excerpt->first >= excerpt->count) {
        excerpt = excerpt_at(source_of(r), reader->next);
        status = enter(r, excerpt);
    }
    const uint64_t index = reader->next - excerpt->first;
    if (status == RILL_OK && index - r->tile_first >= r->tile_count)
        status = excerpt->chunked ? borrow_tile(r, index) : load_tile(r, index);
    if (status != RILL_OK) return rill_fail_within(status, "%s", excerpt->path);

    const uint64_t skipped = index - r->tile_first;
    batch->count = rill_least(most, r->tile_count - skipped);
    if (r->offsets) locate(r, excerpt->chunked ? skipped : index, batch);
    batch->data = rill_unpack(&r->unpacker, r->tile + skipped * excerpt->dtype.size, batch->count,
                              excerpt->dtype, &excerpt->cf, &reader->worker->form.mask);
    if (excerpt->chunked) r->borrower.read += batch->count;
    reader->next += batch->count;
    return RILL_OK;
}

/* Workers that shared a tile would wait for each other. */
static uint64_t seam(const rill_source *source, uint64_t index) {
    const rill_excerpt *const excerpt = excerpt_at((const rill_file_source *)source, index - 1);
    if (!excerpt->chunked) return index;
    rill_block tile;
    rill_file_tile_at(excerpt->chunked->axis, excerpt->rank, index - 1 - excerpt->first, &tile);
    return excerpt->first + tile.first + tile.count;
}

void rill_excerpts_free(rill_excerpt *excerpts, size_t n) {
    for (size_t i = 0; i < n; i++) rill_excerpt_release(&excerpts[i]);
    free(excerpts);
}

static void destroy(rill_source *source) {
    rill_file_source *files = (rill_file_source *)source;
    rill_shelf_free(files->shelf);
    rill_excerpts_free(files->excerpts, files->excerpt_count);
}

const rill_source_ops rill_file_source_ops = {
    .name = "file",
    .reader_size = sizeof(file_reader),
    .prepare = prepare,
    .open = open_reader,
    .advance = advance,
    .close = close_reader,
    .seam = seam,
    .destroy = destroy,
};
