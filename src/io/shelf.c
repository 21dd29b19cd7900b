#include "io/shelf.h"

#include "base/arith.h"
#include "base/memory.h"
#include "io/descriptor.h"
#include "io/strided_read.h"
#include "io/unpack.h"

/* Tiles that nobody is reading are given up past this, in case their rest is never wanted. */
enum { IDLE_BYTES = 64 << 20, IDLE_TILES_A_WORKER = 4 };

rill_shelf *rill_shelf_new(void) {
    rill_shelf *const shelf = rill_malloc(1, sizeof *shelf);
    if (shelf)
        *shelf = (rill_shelf){.lock = PTHREAD_MUTEX_INITIALIZER, .news = PTHREAD_COND_INITIALIZER};
    return shelf;
}

static void free_tiles(rill_shelved *tile) {
    for (rill_shelved *next; tile; tile = next) {
        next = tile->next;
        rill_failure_clear(&tile->failure);
        free(tile->data);
        free(tile);
    }
}

void rill_shelf_free(rill_shelf *shelf) {
    if (shelf) free_tiles(shelf->tiles);
    free(shelf);
}

/* Under the lock. Returns those that it takes off the shelf. */
static rill_shelved *sweep(rill_shelf *shelf) {
    const size_t allowed = IDLE_TILES_A_WORKER * shelf->borrowers;
    rill_shelved *gone = NULL;
    size_t bytes = 0;
    size_t idle = 0;
    for (rill_shelved **link = &shelf->tiles; *link;) {
        rill_shelved *const tile = *link;
        if (!tile->users && tile->unread) bytes += tile->room;
        if (tile->users || (tile->unread && (++idle <= allowed || bytes <= IDLE_BYTES))) {
            link = &tile->next;
            continue;
        }
        *link = tile->next;
        tile->next = gone;
        gone = tile;
    }
    return gone;
}

/* The memory of a finished tile serves the next, as fresh pages would cost more than the read. */
static void give_back(rill_borrower *b) {
    rill_shelved *const tile = b->tile;
    if (!tile) return;
    (void)pthread_mutex_lock(&b->shelf->lock);
    tile->users--;
    tile->unread -= rill_least(b->read, tile->unread);
    rill_shelved *gone = sweep(b->shelf);
    (void)pthread_mutex_unlock(&b->shelf->lock);
    if (gone && !b->spare) {
        b->spare = gone;
        gone = gone->next;
        b->spare->next = NULL;
    }
    free_tiles(gone);
    b->tile = NULL;
    b->read = 0;
}

static bool make_room(uint8_t **data, size_t *room, size_t bytes) {
    if (bytes <= *room) return true;
    free(*data);
    *data = rill_malloc(bytes, 1);
    *room = *data ? bytes : 0;
    return *data;
}

/* Makes the worker's spare an empty tile for that index. */
static bool ready_spare(rill_borrower *b, const rill_excerpt *excerpt, uint64_t index) {
    if (!b->spare && !(b->spare = rill_calloc(1, sizeof *b->spare))) return false;
    rill_shelved *const tile = b->spare;
    rill_file_tile_at(excerpt->chunked->axis, excerpt->rank, index, &tile->box);
    const size_t bytes = rill_mul_saturating(tile->box.count, excerpt->dtype.size);
    if (!make_room(&tile->data, &tile->room, rill_add_saturating(bytes, RILL_UNPACK_SLACK)))
        return false;
    memset(tile->data + bytes, 0, RILL_UNPACK_SLACK);
    rill_failure_clear(&tile->failure);
    tile->excerpt = excerpt;
    tile->claimed = tile->loaded = 0;
    tile->unread = tile->box.count;
    return true;
}

/* Under the lock. */
static rill_shelved *find_or_add(rill_borrower *b) {
    rill_shelved *const wanted = b->spare;
    b->shelf->borrowers += !b->counted;
    b->counted = true;
    for (rill_shelved *tile = b->shelf->tiles; tile; tile = tile->next)
        if (tile->excerpt == wanted->excerpt && tile->box.first == wanted->box.first) return tile;
    wanted->next = b->shelf->tiles;
    b->spare = NULL;
    return b->shelf->tiles = wanted;
}

/* Sets the patch's box in the file, and the axes that take its values from there to the tile.
 * Returns the place in the tile of the first. */
static uint64_t map_patch(const rill_shelved *tile, const rill_block *patch, rill_slice_range *box,
                          rill_axes *axes) {
    const rill_excerpt *const excerpt = tile->excerpt;
    uint64_t place = 0;
    uint64_t stride = excerpt->dtype.size;
    uint64_t step = 1;
    axes->rank = excerpt->rank;
    for (uint32_t k = excerpt->rank; k--; step *= tile->box.axis[k].length) {
        const rill_slice_range r = excerpt->chunked->axis[k].slice;
        const uint64_t length = patch->axis[k].length;
        const uint64_t lowest = patch->axis[k].begin + (r.step < 0 ? length - 1 : 0);
        box[k] = (rill_slice_range){r.start + lowest * (uint64_t)r.step, imaxabs(r.step), length};
        axes->axis[k] = (rill_axis){length, stride, r.step < 0 ? -step : step};
        place += (lowest - tile->box.axis[k].begin) * step;
        stride *= length;
    }
    rill_axes_simplify(axes, excerpt->dtype.size);
    return place;
}

static rill_status load(rill_borrower *b, int fd, const rill_block *patch) {
    const rill_excerpt *const excerpt = b->tile->excerpt;
    const rill_chunked *const chunked = excerpt->chunked;
    const size_t size = excerpt->dtype.size;
    rill_slice_range box[RILL_MOST_DIMENSIONS];
    rill_axes axes;
    uint8_t *const to = b->tile->data + map_patch(b->tile, patch, box, &axes) * size;
    const bool direct = rill_axes_consecutive(&axes);
    if (!direct && !make_room(&b->patch, &b->patch_room, patch->count * size))
        return RILL_ERR_NO_MEMORY;
    rill_status status =
        b->excerpt ? RILL_OK : chunked->ops->open(excerpt->path, fd, chunked->locator, &b->handle);
    if (!status) b->excerpt = excerpt;
    if (!status) status = chunked->ops->read(b->handle, box, direct ? to : b->patch);
    if (!status && !direct) rill_copy_box(b->patch, axes.axis, axes.rank, size, to);
    /* Libraries read zeros past the end of a file, and a change explains any other failure too. */
    const rill_status change = excerpt->in_flux ? RILL_OK : rill_file_check(fd, &excerpt->stamp);
    return change ? change : status;
}

/* Under the lock, which it lets go meanwhile. All who want a tile load its patches. */
static rill_status complete(rill_borrower *b, int fd) {
    rill_shelved *const tile = b->tile;
    rill_shelf *const shelf = b->shelf;
    while (tile->loaded < tile->box.count && !tile->failure.status) {
        if (tile->claimed == tile->box.count) {
            (void)pthread_cond_wait(&shelf->news, &shelf->lock);
            continue;
        }
        rill_block patch;
        rill_patch_at(tile->excerpt->chunked->axis, tile->excerpt->rank, &tile->box, tile->claimed,
                      &patch);
        tile->claimed += patch.count;
        (void)pthread_mutex_unlock(&shelf->lock);
        const rill_status status = load(b, fd, &patch);
        (void)pthread_mutex_lock(&shelf->lock);
        if (status) rill_failure_keep(&tile->failure, status);
        tile->loaded += patch.count;
        if (tile->users > 1) (void)pthread_cond_broadcast(&shelf->news);
    }
    return rill_failure_report(&tile->failure);
}

rill_status rill_shelf_borrow(rill_borrower *b, const rill_excerpt *excerpt, int fd,
                              uint64_t index) {
    give_back(b);
    if (!ready_spare(b, excerpt, index)) return RILL_ERR_NO_MEMORY;
    (void)pthread_mutex_lock(&b->shelf->lock);
    b->tile = find_or_add(b);
    b->tile->users++;
    const rill_status status = complete(b, fd);
    (void)pthread_mutex_unlock(&b->shelf->lock);
    return status;
}

void rill_shelf_leave_file(rill_borrower *b) {
    give_back(b);
    if (b->excerpt) b->excerpt->chunked->ops->close(b->handle);
    b->excerpt = NULL;
}

void rill_borrower_free(rill_borrower *b) {
    free_tiles(b->spare);
    free(b->patch);
    *b = (rill_borrower){0};
}
