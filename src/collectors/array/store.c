#include "collectors/array/store.h"

#include "collectors/spans.h"

#include <unistd.h>

enum {
    /* Workers have no copies of their own if together those would pass so many bytes a cell, and so
     * many more a worker. */
    TEAM_BYTES_A_CELL = 64,
    OWN_BYTES = 640 << 10,
    /* Below this, the size of memory is not worth a system call. */
    MODEST_BYTES = 256 << 20
};

static size_t bytes_of(const rill_cells *cells) {
    return cells->count * rill_cell_size(rill_formula_of(cells));
}

static void *own_at(const rill_cells *cells, const rill_store *s, size_t cell) {
    return (char *)s->own.data + cell * rill_cell_size(rill_formula_of(cells));
}

static size_t machine_bytes(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

/* Shared cells come in many blocks, each of which the system would grant. */
bool rill_store_fits(const rill_cells *cells, size_t copies) {
    const size_t bytes = copies * bytes_of(cells);
    return bytes <= MODEST_BYTES || bytes + cells->count * sizeof(double) <= machine_bytes();
}

rill_status rill_store_check(const rill_cells *cells) {
    if (rill_store_fits(cells, 1)) return RILL_OK;
    return rill_fail(RILL_ERR_NO_MEMORY,
                     "%zu cells take %zu MiB beside their results, and the machine has %zu MiB",
                     cells->count, bytes_of(cells) >> 20, machine_bytes() >> 20);
}

size_t rill_store_copies(const rill_cells *cells, size_t team) {
    return (TEAM_BYTES_A_CELL * cells->count + team * OWN_BYTES) / rill_most(bytes_of(cells), 1);
}

static rill_status make_own(const rill_cells *cells, rill_store *s, int32_t domain) {
    if (s->own.data) return RILL_OK;
    const size_t bytes = bytes_of(cells);
    const rill_status status = rill_pages_take_near(&s->own, bytes, 0, domain);
    if (!status) memset(s->own.data, 0, bytes);
    return status;
}

static rill_status zero_span(void *own, size_t begin, size_t end) {
    memset((uint64_t *)own + begin, 0, (end - begin) * sizeof(uint64_t));
    return RILL_OK;
}

rill_status rill_store_provide(const rill_cells *cells, rill_store *s, rill_run *run) {
    if (s->own.data || s->exchange) return RILL_OK;
    const size_t words = bytes_of(cells) / sizeof(uint64_t);
    const rill_status status = rill_pages_take(&s->own, bytes_of(cells), 0, RILL_NO_DOMAIN);
    if (status) return status;
    s->run = run;
    /* A fork that fails has done nothing. */
    if (rill_for_spans(run, words, zero_span, s->own.data)) (void)zero_span(s->own.data, 0, words);
    return RILL_OK;
}

static bool should_share(const rill_cells *cells, const rill_worker *worker) {
    const size_t team = worker->run->team;
    return rill_cells_are_large(bytes_of(cells), worker) || team > rill_store_copies(cells, team);
}

rill_status rill_store_begin(const rill_cells *cells, rill_store *s, bool alone,
                             rill_worker *worker) {
    s->domain = worker->arena.domain;
    if (s->own.data || s->exchange) return RILL_OK;
    s->run = !alone && rill_has_company(worker) ? worker->run : NULL;
    return s->run && should_share(cells, worker)
               ? rill_exchange_join(&cells->sharing, &s->exchange, NULL, worker)
               : make_own(cells, s, s->domain);
}

rill_status rill_store_add(const rill_cells *cells, rill_store *s, const uint32_t *ids,
                           const rill_batch *items, rill_worker *worker) {
    const rill_collector *const each = &rill_formula_of(cells)->base;
    if (!s->own.data) return rill_cells_add(cells, &s->exchange, ids, items, worker);
    return each->ops->scatter(each, s->own.data, each->state.size, ids, items, worker);
}

/* As rill_formula_merge, into the cells from `cell` on. */
static rill_status take(const rill_cells *cells, rill_store *s, size_t cell, void *from, size_t n) {
    const rill_formula *const f = rill_formula_of(cells);
    if (s->own.data) return rill_formula_merge(f, own_at(cells, s, cell), from, n);
    rill_status status = RILL_OK;
    for (size_t at = 0, row; at < n && !status; at += row) {
        row = rill_least(n - at, RILL_CELL_ROW - (cell + at) % RILL_CELL_ROW);
        void *const to = rill_cells_lock(cells, s->exchange, cell + at, s->domain);
        if (!to) return RILL_ERR_NO_MEMORY;
        status = rill_formula_merge(f, to, (char *)from + at * rill_cell_size(f), row);
        rill_cells_unlock(s->exchange, cell + at);
    }
    return status;
}

typedef struct taking {
    const rill_cells *cells;
    rill_store *store;
} taking;

static rill_status take_cells(void *context, size_t cell, void *cells, size_t n) {
    const taking *const t = context;
    return take(t->cells, t->store, cell, cells, n);
}

rill_status rill_store_take_tile(const rill_cells *cells, rill_store *s, rill_tile *tile) {
    return rill_tile_hand_over(rill_formula_of(cells), tile, take_cells, &(taking){cells, s});
}

/* Frees the spills of some cells of its own, while those are in the cache. */
static void sweep(const rill_cells *cells, rill_store *s, size_t cell, size_t n) {
    rill_formula_free(rill_formula_of(cells), own_at(cells, s, cell), n);
}

rill_status rill_store_combine(const rill_cells *cells, rill_store *left, rill_store *right) {
    enum { AT_ONCE = 256 };
    if (!left->own.data && !left->exchange) {
        *left = *right;
        *right = (rill_store){0};
    }
    rill_status status = RILL_OK;
    for (size_t at = 0; right->own.data && at < cells->count; at += AT_ONCE) {
        const size_t n = rill_least(cells->count - at, AT_ONCE);
        if (!status) status = take(cells, left, at, own_at(cells, right, at), n);
        sweep(cells, right, at, n);
    }
    right->swept = true;
    return status;
}

/* All of a store's cells, wherever they are. */
typedef struct reading {
    const rill_cells *cells;
    rill_store *store;
    rill_group_tables shared; /* with no tables unless there is an exchange */
    void *out;
} reading;

static rill_status start_reading(reading *r, const rill_cells *cells, rill_store *s) {
    *r = (reading){.cells = cells, .store = s};
    return s->exchange ? rill_exchange_settle(s->exchange, NULL, &r->shared) : RILL_OK;
}

/* The row of cells that starts at a multiple of RILL_CELL_ROW. */
static const void *row_at(const reading *r, size_t cell) {
    static const uint64_t empty[RILL_CELL_ROW * RILL_LARGEST_CELL / sizeof(uint64_t)];
    if (r->store->own.data) return own_at(r->cells, r->store, cell);
    const void *const row = r->shared.each ? rill_cells_at(r->cells, &r->shared, cell) : NULL;
    return row ? row : empty;
}

static rill_status finish_span(void *context, size_t begin, size_t end) {
    const reading *const r = context;
    rill_status status = RILL_OK;
    for (size_t at = begin; at < end && !status; at += RILL_CELL_ROW)
        status = rill_formula_round(rill_formula_of(r->cells), row_at(r, at),
                                    rill_least(end - at, RILL_CELL_ROW), (double *)r->out + at);
    if (r->store->own.data) sweep(r->cells, r->store, begin, end - begin);
    return status;
}

/* Only a position can fail to round, and that must show before anything is written. */
static rill_status rehearse_span(void *context, size_t begin, size_t end) {
    const reading *const r = context;
    double row[RILL_CELL_ROW];
    rill_status status = RILL_OK;
    for (size_t at = begin; at < end && !status; at += RILL_CELL_ROW)
        status = rill_formula_round(rill_formula_of(r->cells), row_at(r, at),
                                    rill_least(end - at, RILL_CELL_ROW), row);
    return status;
}

rill_status rill_store_finish(const rill_cells *cells, rill_store *s, double *out) {
    reading r;
    rill_status status = start_reading(&r, cells, s);
    r.out = out;
    if (!status && rill_formula_of(cells)->locates)
        status = rill_for_spans(s->run, cells->count, rehearse_span, &r);
    if (!status) status = rill_for_spans(s->run, cells->count, finish_span, &r);
    if (status) return status;
    s->swept = s->own.data;
    rill_exchange_close(&s->exchange);
    return RILL_OK;
}

/* The shared cells' spills go with them. */
static rill_status move_span(void *context, size_t begin, size_t end) {
    const reading *const r = context;
    const size_t size = rill_cell_size(rill_formula_of(r->cells));
    for (size_t at = begin; at < end; at += RILL_CELL_ROW) {
        const size_t bytes = rill_least(end - at, RILL_CELL_ROW) * size;
        void *const row = rill_cells_at(r->cells, &r->shared, at);
        memcpy((char *)r->out + at * size, row_at(r, at), bytes);
        if (row) memset(row, 0, bytes);
    }
    return RILL_OK;
}

rill_status rill_store_move(const rill_cells *cells, rill_store *to, rill_store *from) {
    if (!from->exchange) {
        to->own = from->own;
        from->own = (rill_pages){0};
        return RILL_OK;
    }
    reading r;
    rill_status status = start_reading(&r, cells, from);
    if (!status) status = rill_pages_take(&to->own, bytes_of(cells), 0, RILL_NO_DOMAIN);
    if (status) return status;
    r.out = to->own.data;
    /* A fork that fails has done nothing. */
    if (rill_for_spans(from->run, cells->count, move_span, &r))
        (void)move_span(&r, 0, cells->count);
    rill_exchange_close(&from->exchange);
    return RILL_OK;
}

void rill_store_save(const rill_cells *cells, rill_store *s, bool pauses, rill_encoder *out) {
    reading r;
    if (out->status || (out->status = start_reading(&r, cells, s))) return;
    for (size_t at = 0; at < cells->count && !out->status; at += RILL_CELL_ROW) {
        if (pauses) rill_put_pause(out);
        rill_formula_save(rill_formula_of(cells), row_at(&r, at),
                          rill_least(cells->count - at, RILL_CELL_ROW), out);
    }
    if (!out->status) rill_exchange_close(&s->exchange);
}

void rill_store_load(const rill_cells *cells, rill_store *s, bool pauses, rill_decoder *in) {
    if (!in->status) in->status = make_own(cells, s, RILL_NO_DOMAIN);
    for (size_t at = 0; at < cells->count && !in->status; at += RILL_CELL_ROW) {
        if (pauses) rill_get_pause(in);
        rill_formula_load(rill_formula_of(cells), own_at(cells, s, at),
                          rill_least(cells->count - at, RILL_CELL_ROW), in);
    }
}

void rill_store_destroy(const rill_cells *cells, rill_store *s) {
    if (s->own.data && !s->swept) sweep(cells, s, 0, cells->count);
    rill_pages_give(&s->own);
}
