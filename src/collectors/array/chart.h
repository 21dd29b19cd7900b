/* Which cell each position belongs to: by the axes of a shape, or by the offsets of segments. */
#ifndef RILL_COLLECTORS_ARRAY_CHART_H
#define RILL_COLLECTORS_ARRAY_CHART_H

#include "pipeline/tiling.h"
#include "pipeline/worker.h"
#include "saved/codec.h"

#include <rill/arrays.h>

/* Consecutive positions whose cells are consecutive, and in one tile. Either each row goes *across*
 * all of those cells, or each cell takes one row, and is summed *along* it. */
typedef struct rill_swath {
    size_t tile;     /* the first cell of the tile, */
    size_t tile_end; /* and the one past its last */
    size_t cell;
    size_t cells;
    size_t count;         /* of positions */
    const uint16_t *ends; /* of each cell's row, or null if it goes across */
    size_t length;        /* if not 0: of each of those rows but the first and the last */
} rill_swath;

typedef struct rill_chart rill_chart;

typedef struct rill_chart_ops {
    /* The cell of a position. `near` is any cell, which is looked at first. */
    size_t (*cell_at)(const rill_chart *chart, uint64_t position, size_t near);
    /* Given the cell and the tile, takes from 1 to `most` <= RILL_BATCH_MAX positions. `ends` has
     * room for RILL_BATCH_MAX. */
    void (*measure)(const rill_chart *chart, uint64_t position, size_t most, rill_swath *swath,
                    uint16_t *ends);
    /* Refuses a position that belongs to no cell. */
    rill_status (*refuse)(const rill_chart *chart, uint64_t position);
    /* Optional. Checks the caller's description of the cells from `begin` up to `end`. Nothing else
     * may be called until all have passed. Unless `out` is null, out[k] gets `empty` for each cell
     * k that has no positions. */
    rill_status (*check)(const rill_chart *chart, size_t begin, size_t end, double *out,
                         double empty);
} rill_chart_ops;

/* Neighbouring axes that are both kept or both reduced are one here. */
typedef struct rill_grid {
    size_t rank;
    uint64_t length[RILL_MAX_AXES];
    size_t cell_pitch[RILL_MAX_AXES]; /* 0 for a reduced axis */
} rill_grid;

struct rill_chart {
    const rill_chart_ops *ops;
    size_t cells;
    uint64_t begin; /* the positions that have a cell */
    uint64_t end;
    /* The cells are cut into slabs, and each of those into tiles. */
    size_t slab;
    size_t tile;
    rill_tiling tiling; /* the order that finishes one tile after another; see rill_is_tiled */
    /* What parts must agree on: the lengths of the kept axes, and 0 for the others. */
    uint32_t rank;
    uint32_t axes;
    uint64_t kept[RILL_MAX_AXES];
    rill_grid grid;
    const void *offsets;
    rill_kind offset_kind;
};

/* These fill in a zeroed chart, with at most `tile` cells in a tile. */
rill_status rill_chart_axes(rill_chart *chart, const size_t *shape, size_t rank, uint32_t axes,
                            size_t tile);
rill_status rill_chart_segments(rill_chart *chart, const void *offsets, rill_kind kind, size_t n);

/* For cells that have no positions. */
rill_status rill_chart_cells(rill_chart *chart, size_t n);

/* Replaces a swath, which may be zeroed, by the one that starts at a position that has a cell. */
void rill_chart_swath(const rill_chart *chart, uint64_t position, size_t most, rill_swath *swath,
                      uint16_t *ends);

/* The latter fails unless the former was given a chart of the same cells. */
void rill_chart_save(const rill_chart *chart, rill_encoder *out);
void rill_chart_match(const rill_chart *chart, rill_decoder *in);

/* A number that equal charts share. */
uint64_t rill_chart_digest(const rill_chart *chart);

#endif
