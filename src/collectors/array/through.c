/* Axes and segments with no store. Where elements come tile after tile, only the first and the last
 * tile of a run can have any from other runs. So a state keeps those two, and states join in order.
 */
#include "collectors/array/arrayer.h"

/* Leaves the open tile empty, or the state with none. */
static rill_status close_tile(const rill_arrayer *a, rill_array_state *s) {
    if (s->first) return rill_tile_round(&a->formula, s->open, a->out);
    s->first = s->open;
    s->open = NULL;
    return RILL_OK;
}

rill_status rill_arrayer_pass_on(const rill_arrayer *a, rill_array_state *s, size_t tile) {
    if (tile > s->open->first) return close_tile(a, s);
    return rill_fail(RILL_ERR_ARGUMENT, "the source's positions do not rise");
}

static rill_status append(const rill_arrayer *a, rill_array_state *s, rill_tile **tile) {
    if (!*tile) return RILL_OK;
    if (s->open && s->open->first == (*tile)->first)
        return rill_tile_merge(&a->formula, s->open, *tile);
    const rill_status status = s->open ? rill_arrayer_pass_on(a, s, (*tile)->first) : RILL_OK;
    rill_tile *const spent = s->open;
    s->open = *tile;
    *tile = spent;
    return status;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const rill_arrayer *const a = (const rill_arrayer *)c;
    rill_array_state *const later = right;
    const rill_status status = append(a, left, &later->first);
    return status ? status : append(a, left, &later->open);
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const rill_arrayer *const a = (const rill_arrayer *)c;
    const rill_array_state *const s = state;
    const rill_status status = s->first ? rill_tile_round(&a->formula, s->first, result) : RILL_OK;
    return status || !s->open ? status : rill_tile_round(&a->formula, s->open, result);
}

void rill_arrayer_write_through(rill_arrayer *a, double *out) {
    static const rill_collector_ops ops = {.name = "tiles",
                                           .accumulate = rill_arrayer_add_by_position,
                                           .combine = combine,
                                           .finish = finish,
                                           .destroy = rill_arrayer_destroy,
                                           .dispose = rill_arrayer_dispose};
    a->base.ops = &ops;
    a->base.merging = RILL_MERGE_IN_ORDER;
    a->out = out;
}
