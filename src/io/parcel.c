#include "base/fpenv.h"
#include "base/mix.h"
#include "exec/join.h"
#include "io/partial.h"
#include "io/together.h"

#include <string.h>

/* A collector that takes memory to load or finish a state owns some, or has a result to release. */
static bool can_be_carried(const rill_collector *c) {
    return c->merging == RILL_MERGE_ANY_ORDER && !c->signature && !c->ops->release &&
           !c->state_owns && !c->state_grows;
}

static uint32_t shape_of(const rill_collector *c) {
    return (uint32_t)((c->state.size * 8191 + c->result.size) * 8191 + c->input.align);
}

static uint32_t digest_of(rill_shard_info shard) {
    return (uint32_t)rill_mix(rill_mix(0, shard.count), shard.index) | 1;
}

static void save(const rill_collector *c, void *state, rill_parcel *parcel) {
    rill_encoder e = {.bytes = parcel->state, .capacity = sizeof parcel->state, .fixed = true};
    rill_state_save(c, state, &e);
    parcel->size = e.status ? 0 : (uint16_t)e.size;
}

static rill_status load(const rill_collector *c, void *state, const rill_parcel *parcel) {
    rill_decoder d = {.next = parcel->state, .left = parcel->size};
    rill_state_load(c, state, &d);
    (void)rill_decoder_require(&d, !d.left, "was made by another collector");
    return d.status;
}

static rill_status start_afresh(const rill_collector *c, void *state, const rill_parcel *parcel) {
    rill_state_destroy(c, state);
    const rill_status status = rill_state_supply(c, state);
    return status ? status : load(c, state, parcel);
}

rill_status rill_private_parcel_pack(rill_partial *partial, rill_parcel *parcel) {
    if (!rill_partial_usable(partial)) return RILL_ERR_ARGUMENT;
    const rill_collector *const c = partial->collector;
    parcel->shape = shape_of(c);
    parcel->shard = digest_of(partial->shard);
    parcel->plain = rill_has_plain_large_result(c);
    if (!can_be_carried(c)) return RILL_OK;
    RILL_IN_DEFAULT_FPENV(save(c, partial->state, parcel));
    memcpy(parcel->counters, partial->counters, sizeof parcel->counters);
    return parcel->size && !partial->spare ? rill_state_new(c, &partial->spare) : RILL_OK;
}

void rill_private_parcel_merge(rill_partial *packed, const rill_parcel *from, rill_parcel *into) {
    if (!from->plain || from->shape != into->shape) into->plain = false;
    if (from->shard != into->shard) into->shard = 0;
    if (!packed || !from->size || !into->size || from->shape != into->shape) {
        into->size = 0;
        return;
    }
    const rill_collector *const c = packed->collector;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    if (start_afresh(c, packed->spare, from) || load(c, packed->spare, into))
        into->size = 0;
    else
        save(c, packed->spare, into);
    rill_fpenv_leave(&saved);
    for (size_t i = 0; i < RILL_PARTIAL_COUNTERS; i++) into->counters[i] += from->counters[i];
}

rill_status rill_private_parcel_unpack(rill_partial *packed, const rill_parcel *parcel) {
    if (!parcel->shard) packed->shard = (rill_shard_info){.count = 1};
    if (!parcel->size) return RILL_OK;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    const rill_status status = start_afresh(packed->collector, packed->state, parcel);
    rill_fpenv_leave(&saved);
    memcpy(packed->counters, parcel->counters, sizeof packed->counters);
    return status;
}
