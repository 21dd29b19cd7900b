#include "collectors/array/chart.h"

#include "base/mix.h"

rill_status rill_chart_cells(rill_chart *chart, size_t n) {
    if (n > RILL_MAX_CELLS)
        return rill_fail(RILL_ERR_LIMIT, "%zu cells are more than the limit of %zu", n,
                         RILL_MAX_CELLS);
    chart->cells = chart->slab = n;
    return RILL_OK;
}

void rill_chart_swath(const rill_chart *chart, uint64_t position, size_t most, rill_swath *swath,
                      uint16_t *ends) {
    const size_t last = swath->cell + swath->cells - (swath->cells != 0);
    const size_t cell = chart->ops->cell_at(chart, position, last);
    if (cell < swath->tile || cell >= swath->tile_end) {
        const size_t in_slab = cell % chart->slab;
        swath->tile = cell - in_slab % chart->tile;
        swath->tile_end = rill_least(swath->tile + chart->tile, cell - in_slab + chart->slab);
    }
    swath->cell = cell;
    chart->ops->measure(chart, position, most, swath, ends);
}

void rill_chart_save(const rill_chart *chart, rill_encoder *out) {
    rill_put_u64(out, chart->cells);
    rill_put_u64(out, (uint64_t)chart->rank << 32 | chart->axes);
    rill_put_elements(out, chart->kept, chart->rank, RILL_TYPE(uint64_t));
}

void rill_chart_match(const rill_chart *chart, rill_decoder *in) {
    (void)rill_decoder_require(in, rill_get_u64(in) == chart->cells,
                               "was made with another number of cells");
    bool same = rill_get_u64(in) == ((uint64_t)chart->rank << 32 | chart->axes);
    for (size_t d = 0; same && d < chart->rank; d++) same = rill_get_u64(in) == chart->kept[d];
    (void)rill_decoder_require(in, same, "was made with other axes");
}

uint64_t rill_chart_digest(const rill_chart *chart) {
    uint64_t digest = rill_mix(rill_mix(chart->cells, chart->axes), chart->end);
    for (size_t d = 0; d < chart->grid.rank; d++) digest = rill_mix(digest, chart->grid.length[d]);
    return digest;
}
