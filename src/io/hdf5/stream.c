/* A dataset as a reader. Its file is open only while a worker is in it, so a stream may have
 * thousands. Workers share tiles, and each tile is freed once all of it has been read. */
#include "base/arith.h"
#include "base/sized.h"
#include "io/hdf5/cf.h"
#include "io/hdf5/tiles.h"
#include "io/paths.h"

#include <fcntl.h>
#include <rill/numa.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Tiles that nobody is reading are given up past this, in case their rest is never wanted. */
enum { IDLE_BYTES = 64 << 20, IDLE_TILES_A_WORKER = 4 };

typedef struct input {
    rill_cf cf;
    char *path;
    char *name; /* these two may be null */
    char *field;
    rill_kind kind;
    rill_stamp stamp; /* all 0 if the file had none */
    rill_tiling tiling;
    /* Under the lock. */
    uint32_t workers;
    uint32_t most_workers;
    rill_h5_dataset dataset;
    rill_tile *tiles; /* the newest first */
} input;

typedef struct worker {
    rill_tile *tile;
    uint64_t read; /* of it */
} worker;

static rill_status about(const char *path, rill_status status) {
    return status ? rill_fail(status, "%s: %s", path, rill_last_error()) : RILL_OK;
}

static bool has_room(void) {
    enum { BYTES = 4 << 20 };
    void *const room =
        mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, BYTES) == 0;
}

/* libhdf5 crashes if an allocation fails while it starts or opens a file. */
static bool has_room_to_open(void) {
    return has_room() || (rill_trim() > 0 && has_room());
}

static rill_status no_memory(void) {
    (void)rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    return RILL_ERR_NO_MEMORY;
}

static void drop_tile(rill_tile **link) {
    rill_tile *const tile = *link;
    *link = tile->next;
    free(tile->data);
    free(tile);
}

static void sweep(input *in) {
    const size_t allowed = (size_t)IDLE_TILES_A_WORKER * in->most_workers;
    size_t bytes = 0;
    size_t idle = 0;
    for (rill_tile **link = &in->tiles; *link;) {
        rill_tile *const tile = *link;
        if (!tile->users && tile->unread) bytes += tile->count * in->tiling.size;
        if (tile->users || (tile->unread && (++idle <= allowed || bytes <= IDLE_BYTES)))
            link = &tile->next;
        else
            drop_tile(link);
    }
}

static void put_down(input *in, worker *w) {
    if (w->tile) {
        w->tile->users--;
        w->tile->unread -= rill_least(w->read, w->tile->unread);
    }
    *w = (worker){0};
    sweep(in);
}

static rill_status pick_up(input *in, worker *w, uint64_t index) {
    rill_tile *tile = in->tiles;
    while (tile && index - tile->first >= tile->count) tile = tile->next;
    if (!tile) {
        if (!(tile = calloc(1, sizeof *tile))) return no_memory();
        rill_tile_locate(&in->tiling, index, tile);
        /* libhdf5 skips what was never written, if the dataset has filling switched off. */
        tile->data = calloc(tile->count, in->tiling.size);
        const rill_status status =
            tile->data ? rill_tile_load(&in->tiling, &in->dataset, tile) : no_memory();
        if (status) {
            free(tile->data);
            free(tile);
            return status;
        }
        tile->unread = tile->count;
        tile->next = in->tiles;
        in->tiles = tile;
    }
    tile->users++;
    w->tile = tile;
    return RILL_OK;
}

static rill_status read_elements(void *ctx, void *state, uint64_t first, size_t *count, void *out,
                                 uint64_t *positions) {
    input *const in = ctx;
    worker *const w = state;
    if (!w->tile || first - w->tile->first >= w->tile->count) {
        rill_h5_lock();
        put_down(in, w);
        const rill_status status = pick_up(in, w, first);
        rill_h5_unlock();
        if (!w->tile) return about(in->path, status);
    }
    const uint64_t at = first - w->tile->first;
    *count = rill_least(*count, w->tile->count - at);
    w->read += *count;
    rill_cf_decode(&in->cf, w->tile->data + at * in->tiling.size, *count, out);
    if (positions) rill_tile_positions(&in->tiling, w->tile, at, *count, positions);
    return RILL_OK;
}

static rill_status reopen(input *in, bool any_order) {
    if (!has_room_to_open()) return no_memory();
    rill_h5_dataset *const d = &in->dataset;
    rill_status status = rill_h5_open(d, in->path, in->name, in->field);
    if (!status && (d->kind != in->kind || d->rank != in->tiling.rank ||
                    memcmp(d->shape, in->tiling.shape, sizeof d->shape) != 0))
        status = rill_fail(RILL_ERR_IO, "changed after the stream was made");
    if (!status && in->stamp.size && d->stamp.size)
        status = rill_stamp_check(&in->stamp, &d->stamp);
    if (status) {
        rill_h5_close(d);
        return status;
    }
    const rill_tiling before = in->tiling;
    rill_tiling_choose(&in->tiling, d, any_order);
    if (memcmp(before.block, in->tiling.block, sizeof before.block) != 0)
        while (in->tiles) drop_tile(&in->tiles);
    return RILL_OK;
}

static rill_status enter(void *ctx, bool any_order, void **state) {
    input *const in = ctx;
    worker *const w = calloc(1, sizeof *w);
    if (!w) return no_memory();
    rill_h5_lock();
    const rill_status status = in->workers ? RILL_OK : reopen(in, any_order);
    in->workers += !status;
    if (in->workers > in->most_workers) in->most_workers = in->workers;
    rill_h5_unlock();
    if (status)
        free(w);
    else
        *state = w;
    return about(in->path, status);
}

static void leave(void *ctx, void *state) {
    input *const in = ctx;
    rill_h5_lock();
    if (!--in->workers) rill_h5_close(&in->dataset);
    put_down(in, state);
    rill_h5_unlock();
    free(state);
}

static void destroy(void *ctx) {
    input *const in = ctx;
    while (in->tiles) drop_tile(&in->tiles);
    free(in->path);
    free(in->name);
    free(in->field);
    free(in);
}

/* Fills in what the dataset decides, and sets *whole to its number of elements. */
static rill_status describe(input *in, const rill_h5_dataset *d, const rill_hdf5_options *o,
                            uint64_t *whole) {
    rill_tiling *const t = &in->tiling;
    rill_slice slice = {0};
    in->kind = d->kind;
    in->stamp = d->stamp;
    *t = (rill_tiling){.rank = d->rank, .size = rill_numeric_type(d->kind).size, .count = 1};
    memcpy(t->shape, d->shape, sizeof t->shape);
    rill_status status = o->slice ? rill_slice_parse(o->slice, &slice) : RILL_OK;
    if (!status) status = rill_slice_resolve(&slice, t->shape, t->rank, t->slice);
    *whole = 1;
    for (uint32_t a = 0; a < t->rank && !status; a++) {
        t->count = rill_mul_saturating(t->count, t->slice[a].count);
        *whole = rill_mul_saturating(*whole, t->shape[a]);
    }
    return status ? status : rill_cf_read(&in->cf, d, o->raw);
}

static rill_stream failed(rill_status status) {
    rill_stream s = rill_empty(RILL_TYPE(double));
    return *rill_stream_fail(&s, status);
}

static bool copy_text(char **copy, const char *text) {
    return !text || (*copy = strdup(text));
}

static rill_stream of_one(const char *path, const rill_hdf5_options *o) {
    if (!path) return failed(rill_fail(RILL_ERR_ARGUMENT, "a path is null"));
    input *const in = has_room_to_open() ? calloc(1, sizeof *in) : NULL;
    if (!in) return failed(no_memory());
    rill_h5_dataset d;
    uint64_t whole = 0;
    rill_h5_lock();
    rill_status status = rill_h5_open(&d, path, o->dataset, o->field);
    if (!status) status = describe(in, &d, o, &whole);
    rill_h5_close(&d);
    rill_h5_unlock();
    if (!status && !(copy_text(&in->path, path) && copy_text(&in->name, o->dataset) &&
                     copy_text(&in->field, o->field)))
        status = no_memory();
    if (status) {
        destroy(in);
        return failed(about(path, status));
    }
    const rill_cf cf = in->cf;
    const rill_reader_def def = {sizeof def,
                                 rill_numeric_type(cf.result),
                                 in->tiling.count,
                                 whole,
                                 enter,
                                 read_elements,
                                 leave,
                                 destroy};
    rill_stream s = rill_of_reader(&def, in);
    rill_cf_drop(&cf, &s, o->dropped);
    if (o->applied) *o->applied |= cf.applied;
    return s;
}

rill_stream rill_of_hdf5(const char *const *paths, size_t n, const rill_hdf5_options *options) {
    rill_hdf5_options copy = {0};
    const rill_hdf5_options *const o = &copy;
    if (options &&
        rill_adopt_struct(&copy, sizeof copy, RILL_SIZE_THROUGH(rill_hdf5_options, dropped),
                          options, "options"))
        return failed(RILL_ERR_ARGUMENT);
    const rill_status status = rill_paths_check(paths, n);
    if (status) return failed(status);
    if (o->applied) *o->applied = 0;
    if (o->dropped) *o->dropped = 0;
    rill_stream all = of_one(paths[0], o);
    for (size_t i = 1; i < n && rill_stream_type(&all).size; i++) {
        rill_stream next = of_one(paths[i], o);
        const rill_type first = rill_stream_type(&all);
        const rill_type own = rill_stream_type(&next);
        if (own.size && own.kind != first.kind)
            rill_stream_fail(&next, rill_fail(RILL_ERR_TYPE, "%s: holds %s, but %s holds %s",
                                              paths[i], rill_kind_name(own.kind), paths[0],
                                              rill_kind_name(first.kind)));
        all = rill_concat(&all, &next);
    }
    return all;
}

/* The signature is at 0, 512, 1024, 2048 and so on. Asking libhdf5 would need memory. */
bool rill_is_hdf5(const char *path) {
    struct stat file;
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    char start[8];
    bool yes = false;
    for (uint64_t at = 0; !yes && pread(fd, start, sizeof start, (off_t)at) == sizeof start;
         at = rill_most(2 * at, 512))
        yes = memcmp(start, "\211HDF\r\n\032\n", sizeof start) == 0;
    (void)close(fd);
    return yes;
}
