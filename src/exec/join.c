#include "exec/join.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/poison.h"
#include "base/spare.h"

#include <string.h>

/* Takes the room for a state, which is null if there was no memory. */
static rill_status supply(const rill_collector *c, void *state, void **out) {
    const rill_status status = state ? rill_state_supply(c, state) : RILL_ERR_NO_MEMORY;
    if (status) {
        rill_spare_give(state);
        return rill_fail_within(status, "%s", c->name);
    }
    *out = state;
    return RILL_OK;
}

rill_status rill_state_new(const rill_collector *c, void **out) {
    return supply(c, rill_spare_take(c->state.size, c->state.align), out);
}

static void *take_idle(rill_join *join) {
    void *const state = join->idle[--join->idle_count];
    RILL_UNPOISON(state, join->collector->state.size);
    return state;
}

rill_status rill_join_new_state(rill_join *join, void **out) {
    const rill_collector *const c = join->collector;
    return join->idle_count ? supply(c, take_idle(join), out) : rill_state_new(c, out);
}

void rill_state_free(const rill_collector *c, void *state) {
    if (state) rill_state_destroy(c, state);
    rill_spare_give(state);
}

rill_status rill_state_absorb(const rill_collector *c, void **left, void **right) {
    void *const state = *right;
    *right = NULL;
    if (!state) return RILL_OK;
    if (!*left) {
        *left = state;
        return RILL_OK;
    }
    const rill_status status = c->ops->combine(c, *left, state);
    rill_state_free(c, state);
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

bool rill_subtotals_joinable(const rill_collector *c, rill_subtotal left, rill_subtotal right) {
    if (left.end != right.first) return false;
    if (c->merging != RILL_MERGE_BY_LEAF) return true;
    const uint64_t leaves = left.end - left.first;
    return leaves == right.end - right.first && !(left.first & leaves);
}

rill_status rill_subtotals_join(const rill_collector *c, rill_subtotal *subtotal,
                                rill_subtotal other) {
    const bool before = other.first < subtotal->first;
    rill_subtotal right = before ? *subtotal : other;
    if (before) *subtotal = other;
    subtotal->end = right.end;
    return rill_state_absorb(c, &subtotal->state, &right.state);
}

/* Subtotals mostly arrive near the end. */
static size_t place_of(const rill_join *join, rill_subtotal subtotal) {
    size_t at = join->count;
    while (at && join->subtotals[at - 1].first > subtotal.first) at--;
    return at;
}

rill_status rill_join_add(rill_join *join, rill_subtotal subtotal) {
    const rill_collector *const c = join->collector;
    size_t at = place_of(join, subtotal);
    rill_status status = RILL_OK;
    while (!status) {
        if (at && rill_subtotals_joinable(c, join->subtotals[at - 1], subtotal))
            at--;
        else if (at == join->count || !rill_subtotals_joinable(c, subtotal, join->subtotals[at]))
            break;
        status = rill_subtotals_join(c, &subtotal, join->subtotals[at]);
        memmove(join->subtotals + at, join->subtotals + at + 1,
                (--join->count - at) * sizeof subtotal);
    }
    if (!status &&
        !rill_spare_reserve(&join->subtotals, &join->capacity, join->count + 1, sizeof subtotal))
        status = RILL_ERR_NO_MEMORY;
    if (status) {
        rill_state_free(c, subtotal.state);
        return status;
    }
    memmove(join->subtotals + at + 1, join->subtotals + at, (join->count++ - at) * sizeof subtotal);
    join->subtotals[at] = subtotal;
    return RILL_OK;
}

/* As rill_state_absorb for two states, but it keeps the room of the right one if it can. */
static rill_status absorb_and_keep(rill_join *join, void *left, void *right) {
    const rill_collector *const c = join->collector;
    if (join->idle_count == RILL_LENGTH(join->idle)) return rill_state_absorb(c, &left, &right);
    const rill_status status = c->ops->combine(c, left, right);
    rill_state_destroy(c, right);
    RILL_POISON(right, c->state.size);
    join->idle[join->idle_count++] = right;
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

rill_status rill_join_append(rill_join *join, rill_subtotal subtotal) {
    rill_status status = RILL_OK;
    while (!status && join->count &&
           rill_subtotals_joinable(join->collector, join->subtotals[join->count - 1], subtotal)) {
        const rill_subtotal left = join->subtotals[--join->count];
        if (left.state && subtotal.state)
            status = absorb_and_keep(join, left.state, subtotal.state);
        subtotal =
            (rill_subtotal){left.first, subtotal.end, left.state ? left.state : subtotal.state};
    }
    if (!status && join->count == join->capacity &&
        !rill_spare_reserve(&join->subtotals, &join->capacity, join->count + 16, sizeof subtotal))
        status = RILL_ERR_NO_MEMORY;
    if (status)
        rill_state_free(join->collector, subtotal.state);
    else
        join->subtotals[join->count++] = subtotal;
    return status;
}

rill_status rill_join_take(rill_join *join, rill_join *from) {
    if (!join->subtotals) {
        join->subtotals = from->subtotals;
        join->count = from->count;
        join->capacity = from->capacity;
        from->subtotals = NULL;
        from->count = from->capacity = 0;
    }
    rill_status status = RILL_OK;
    while (from->count && !status) status = rill_join_add(join, from->subtotals[--from->count]);
    return status;
}

rill_status rill_join_finish(rill_join *join, void **state) {
    rill_status status = RILL_OK;
    for (; join->count > 1 && !status; join->count--) {
        rill_subtotal *const last = &join->subtotals[join->count - 1];
        status = rill_state_absorb(join->collector, &last[-1].state, &last->state);
    }
    if (status || !join->count) return status;
    *state = join->subtotals[--join->count].state;
    return RILL_OK;
}

void rill_join_free(rill_join *join) {
    while (join->idle_count) rill_spare_give(take_idle(join));
    if (!join->subtotals) return;
    while (join->count) rill_state_free(join->collector, join->subtotals[--join->count].state);
    rill_spare_give(join->subtotals);
    join->subtotals = NULL;
    join->capacity = 0;
}
