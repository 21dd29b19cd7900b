#include "collectors/group/merge.h"

static size_t id_of(const rill_spoils *spoils, size_t i) {
    return spoils->first + (spoils->picks ? spoils->picks[i] : i);
}

rill_status rill_spoils_combine(const rill_slots *slots, const rill_spoils *spoils, size_t i,
                                void *state) {
    const size_t id = id_of(spoils, i);
    char *const states = spoils->table->states;
    const rill_status status =
        slots->down->ops->combine(slots->down, state, rill_slot_state(slots, states, id));
    rill_slot_destroy(slots, states, id);
    spoils->table->arrivals[id].tick = RILL_GONE;
    return status;
}

/* Makes group i of the spoils the new group `id`, or adds it to the old one. */
static rill_status take_group(const rill_group_form *form, rill_group_table *t, uint32_t id,
                              const rill_spoils *spoils, size_t i) {
    const rill_slots *const slots = &form->slots;
    const rill_group_table *const right = spoils->table;
    const size_t from = id_of(spoils, i);
    const rill_arrival arrival = right->arrivals[from];
    if (id < t->count) {
        if (rill_arrival_before(arrival, t->arrivals[id])) t->arrivals[id] = arrival;
        return rill_spoils_combine(slots, spoils, i, rill_slot_state(slots, t->states, id));
    }
    const rill_status status = rill_group_table_make_room(form, t);
    if (status) return status;
    rill_key_move(form->key, rill_group_key_at(form, t, id), rill_group_key_at(form, right, from));
    rill_copy_element(t->states + id * slots->stride, right->states + from * slots->stride,
                      slots->stride);
    t->arrivals[t->count++] = arrival;
    right->arrivals[from].tick = RILL_GONE;
    return RILL_OK;
}

rill_status rill_group_table_take(const rill_group_form *form, rill_group_table *t,
                                  const rill_spoils *spoils, int32_t domain) {
    uint32_t ids[RILL_BATCH_MAX];
    const size_t n = spoils->count;
    t->latest = rill_most(t->latest, spoils->table->latest);
    rill_status status = rill_group_table_look_up(form, t, spoils->keys, n, domain, ids);
    for (size_t i = 0; i < n && !status; i++) {
        if (ids[i] >= t->count) continue;
        __builtin_prefetch(t->states + ids[i] * form->slots.stride, 1, 2);
        __builtin_prefetch(t->arrivals + ids[i], 1, 2);
    }
    for (size_t i = 0; i < n && !status; i++) status = take_group(form, t, ids[i], spoils, i);
    return status;
}

rill_status rill_group_table_merge(const rill_group_form *form, rill_group_table *t,
                                   rill_group_table *right) {
    const int32_t domain = t->index.numbered ? t->index.domain : RILL_NO_DOMAIN;
    rill_status status = RILL_OK;
    right->raided = true;
    for (size_t at = 0; at < right->count && !status; at += RILL_BATCH_MAX) {
        const rill_spoils spoils = {right, at, NULL, rill_least(right->count - at, RILL_BATCH_MAX),
                                    rill_group_key_at(form, right, at)};
        status = rill_group_table_take(form, t, &spoils, domain);
    }
    return status;
}
