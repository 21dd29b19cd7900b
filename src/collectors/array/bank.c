#include "collectors/array/bank.h"

#include "base/spare.h"
#include "exec/job.h"

/* With so many elements a cell between two merges, those cost little. */
enum { LONG_VISIT = 64 };

struct rill_bank {
    rill_bank *_Atomic *home;
    const rill_chart *chart;
    const rill_cells *cells;
    rill_run *run; /* null unless that has a team */
    size_t tiles_a_slab;
    size_t tiles;
    size_t copies;
    size_t tile_bytes;
    rill_pages pages;    /* of all the tiles, since small blocks would each fault page by page */
    rill_banked slots[]; /* copy after copy */
};

bool rill_bank_suits(const rill_chart *chart, const rill_cells *cells, const rill_worker *worker) {
    /* The sides of a partition are states of one collector, which has one bank. */
    return rill_is_tiled(&chart->tiling) && worker->run && !worker->run->tiled && !worker->side &&
           chart->tiling.piece / LONG_VISIT < chart->tile && rill_store_fits(cells, 3);
}

static void free_bank(rill_bank *bank) {
    for (size_t i = 0; i < bank->copies * bank->tiles; i++)
        rill_tile_release(rill_formula_of(bank->cells), bank->slots[i].tile);
    rill_pages_give(&bank->pages);
    rill_spare_give(bank);
}

rill_bank *rill_bank_join(rill_bank *_Atomic *home, const rill_chart *chart,
                          const rill_cells *cells, const rill_worker *worker) {
    rill_bank *found = *home;
    if (found) return found;
    const size_t team = worker->run->team;
    const size_t tiles_a_slab = rill_divide_up(chart->slab, chart->tile);
    const size_t tiles = chart->cells / chart->slab * tiles_a_slab;
    /* The store takes the room of one copy in the end. */
    const size_t copies = rill_least(rill_most(rill_store_copies(cells, team), 2) - 1, team);
    rill_bank *const bank = rill_spare_take(sizeof *bank + copies * tiles * sizeof *bank->slots, 0);
    if (!bank) return NULL;
    *bank = (rill_bank){
        home,         chart,
        cells,        team > 1 ? worker->run : NULL,
        tiles_a_slab, tiles,
        copies,       .tile_bytes = rill_tile_bytes(rill_formula_of(cells), chart->tile)};
    for (size_t i = 0; i < copies * tiles; i++)
        bank->slots[i] = (rill_banked){.lock = PTHREAD_MUTEX_INITIALIZER};
    if (!rill_pages_take(&bank->pages, copies * tiles * bank->tile_bytes, RILL_CACHE_LINE,
                         RILL_NO_DOMAIN) &&
        atomic_compare_exchange_strong(home, &found, bank))
        return bank;
    free_bank(bank);
    return found;
}

rill_banked *rill_bank_lock(rill_bank *bank, size_t cell, const rill_worker *worker) {
    const rill_chart *const chart = bank->chart;
    const size_t copy = bank->run ? worker->number * bank->copies / bank->run->team : 0;
    const size_t number =
        cell / chart->slab * bank->tiles_a_slab + cell % chart->slab / chart->tile;
    const size_t slot = copy * bank->tiles + number;
    rill_banked *const held = &bank->slots[slot];
    (void)pthread_mutex_lock(&held->lock);
    if (held->tile) return held;
    held->tile = rill_tile_in(rill_formula_of(bank->cells), chart->tile,
                              (char *)bank->pages.data + slot * bank->tile_bytes);
    held->tile->first = cell;
    return held;
}

typedef struct draining {
    rill_bank *bank;
    rill_store *store;
} draining;

static rill_status drain_tile(void *context, uint32_t worker, uint64_t number) {
    const draining *const d = context;
    rill_bank *const bank = d->bank;
    const rill_formula *const f = rill_formula_of(bank->cells);
    rill_tile *sum = NULL;
    rill_status status = RILL_OK;
    (void)worker;
    for (size_t copy = 0; copy < bank->copies && !status; copy++) {
        rill_banked *const slot = &bank->slots[copy * bank->tiles + number];
        if (!sum) {
            sum = slot->tile;
        } else if (slot->tile) {
            status = rill_tile_merge(f, sum, slot->tile);
            rill_tile_release(f, slot->tile);
        }
        slot->tile = NULL;
    }
    if (sum && !status) status = rill_store_take_tile(bank->cells, d->store, sum);
    rill_tile_release(f, sum);
    return status;
}

rill_status rill_bank_drain(rill_bank *bank, rill_store *store) {
    draining d = {bank, store};
    rill_status status = rill_store_provide(bank->cells, store, bank->run);
    if (bank->run && !status) status = rill_parallel_for(bank->run, bank->tiles, drain_tile, &d);
    for (size_t i = 0; !bank->run && i < bank->tiles && !status; i++) status = drain_tile(&d, 0, i);
    rill_bank_close(bank);
    return status;
}

void rill_bank_close(rill_bank *bank) {
    if (!bank) return;
    *bank->home = NULL;
    free_bank(bank);
}
