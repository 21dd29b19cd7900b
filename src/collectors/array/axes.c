/* The chart of a shape, some of whose axes are reduced. */
#include "collectors/array/chart.h"
#include "pipeline/source.h"

#include <inttypes.h>

/* Tiles of a long last axis start at multiples of this, so that their vectors are whole. */
enum { TILE_STEP = 32 };

static size_t cell_at(const rill_chart *chart, uint64_t position, size_t near) {
    const rill_grid *const g = &chart->grid;
    size_t cell = 0;
    (void)near;
    for (size_t d = g->rank - 1; d > 0; d--) {
        cell += position % g->length[d] * g->cell_pitch[d];
        position /= g->length[d];
    }
    return cell + position * g->cell_pitch[0];
}

static void measure(const rill_chart *chart, uint64_t position, size_t most, rill_swath *swath,
                    uint16_t *ends) {
    const rill_grid *const g = &chart->grid;
    const size_t last = g->rank - 1;
    const uint64_t length = g->length[last];
    const uint64_t row = position / length;
    const size_t room = swath->tile_end - swath->cell;
    const size_t first = rill_least(length - position % length, most);
    const uint64_t rows = !last || first == most ? 1
                          : last == 1            ? g->length[0] - row
                                                 : g->length[last - 1] - row % g->length[last - 1];
    if (g->cell_pitch[last]) {
        swath->ends = NULL;
        swath->cells = rill_least(first, room);
        swath->count =
            swath->cells == length ? rill_least(most / length, rows) * length : swath->cells;
        return;
    }
    const size_t cells =
        rill_least(rill_least(rows, room), 1 + rill_divide_up(most - first, length));
    const uint16_t step = (uint16_t)length; /* if that wraps, only the last row is affected */
#pragma omp simd
    for (size_t i = 0; i < cells; i++) ends[i] = (uint16_t)(first + (uint16_t)i * step);
    swath->count = rill_least(first + (cells - 1) * length, most);
    ends[cells - 1] = (uint16_t)swath->count;
    swath->ends = ends;
    swath->cells = cells;
    swath->length = length;
}

static rill_status refuse(const rill_chart *chart, uint64_t position) {
    return rill_fail(RILL_ERR_ARGUMENT,
                     "the position %" PRIu64 " is outside the shape, which has %" PRIu64
                     " elements",
                     position, chart->end);
}

static rill_status check_shape(const size_t *shape, size_t rank, uint32_t axes) {
    if (rank < 1 || rank > RILL_MAX_AXES)
        return rill_fail(rank ? RILL_ERR_LIMIT : RILL_ERR_ARGUMENT,
                         "the rank is %zu, not from 1 to %d", rank, RILL_MAX_AXES);
    if (!shape) return rill_fail(RILL_ERR_ARGUMENT, "the shape is null");
    if (axes >> rank)
        return rill_fail(RILL_ERR_ARGUMENT,
                         "the axes %#" PRIx32 " include axis %" PRIu32 ", but the rank is %zu",
                         axes, rill_floor_log2(axes), rank);
    uint64_t size = 1;
    for (size_t d = 0; d < rank; d++) size = rill_mul_saturating(size, rill_most(shape[d], 1));
    if (size <= RILL_MAX_EXTENT) return RILL_OK;
    return rill_fail(RILL_ERR_LIMIT, "the shape has 2^63 elements or more");
}

/* For a shape that has elements. */
static void fold(rill_grid *g, const size_t *shape, size_t rank, uint32_t axes) {
    for (size_t d = 0; d < rank; d++) {
        const size_t kept = !(axes >> d & 1);
        if (shape[d] == 1) continue;
        if (g->rank && g->cell_pitch[g->rank - 1] == kept) {
            g->length[g->rank - 1] *= shape[d];
            continue;
        }
        g->length[g->rank] = shape[d];
        g->cell_pitch[g->rank++] = kept;
    }
    if (!g->rank) g->length[g->rank++] = 1;
    for (size_t d = g->rank, cells = 1; d--;) {
        g->cell_pitch[d] *= cells;
        if (g->cell_pitch[d]) cells *= g->length[d];
    }
}

/* A tile is part of one kept axis, the first that will do, with all the kept axes after it. */
static void cut_tiles(rill_chart *chart, size_t most) {
    const rill_grid *const g = &chart->grid;
    size_t cut = 0;
    while (cut < g->rank && (!g->cell_pitch[cut] || g->cell_pitch[cut] > most)) cut++;
    chart->tile = chart->slab = 1;
    if (cut == g->rank) return;
    const size_t inner = g->cell_pitch[cut];
    const uint64_t length = g->length[cut];
    size_t portion = rill_divide_up(length, rill_divide_up(length, most / inner));
    if (inner == 1) portion = rill_least(rill_round_up(portion, TILE_STEP), length);
    chart->slab = length * inner;
    chart->tile = portion * inner;
    if (chart->tile == chart->cells || !cut) return;

    rill_tiling *const t = &chart->tiling;
    uint64_t pitch = 1;
    for (size_t d = g->rank - 1; d > cut; d--) pitch *= g->length[d];
    t->extent = chart->end;
    t->piece = portion * pitch;
    t->row = pitch *= length;
    for (size_t d = cut; d--; pitch *= g->length[d]) {
        rill_strides *const to = g->cell_pitch[d] ? &t->outer : &t->inner;
        to->length[to->rank] = g->length[d];
        to->pitch[to->rank++] = pitch;
    }
}

rill_status rill_chart_axes(rill_chart *chart, const size_t *shape, size_t rank, uint32_t axes,
                            size_t tile) {
    static const rill_chart_ops ops = {cell_at, measure, refuse, NULL};
    rill_status status = check_shape(shape, rank, axes);
    if (status) return status;
    size_t cells = 1;
    chart->end = 1;
    for (size_t d = 0; d < rank; d++) {
        chart->end *= shape[d];
        if (!(axes >> d & 1)) cells *= chart->kept[d] = shape[d];
    }
    chart->ops = &ops;
    chart->rank = (uint32_t)rank;
    chart->axes = axes;
    status = rill_chart_cells(chart, cells);
    if (status || !chart->end) return status;
    fold(&chart->grid, shape, rank, axes);
    cut_tiles(chart, tile);
    return RILL_OK;
}
