#include "collectors/group/result.h"

#include <string.h>

enum {
    FEW = 8,       /* groups, which are searched in turn */
    LOOKAHEAD = 16 /* groups between a prefetch and its use */
};

struct rill_groups_store {
    rill_key_form key;
    rill_collector *down; /* which releases the values */
    size_t mask;          /* 0 if there are few groups */
    uint32_t slots[];     /* a hash table of 1 + each group's index, at most half full */
};

static const char *key_at(const rill_groups *g, size_t i) {
    return (const char *)g->keys + i * g->key_type.size;
}

static void *value_at(const rill_groups *g, size_t i) {
    return g->values ? (char *)g->values + i * g->value_type.size : (void *)key_at(g, i);
}

static void index_keys(const rill_groups *g) {
    struct rill_groups_store *const s = g->private_store;
    uint64_t hashes[RILL_BATCH_MAX];
    for (size_t first = 0; s->mask && first < g->count; first += RILL_BATCH_MAX) {
        const size_t n = rill_least(g->count - first, RILL_BATCH_MAX);
        rill_keys_hash(s->key, key_at(g, first), n, hashes);
        for (size_t i = 0; i < n; i++) {
            __builtin_prefetch(s->slots + (hashes[rill_least(i + LOOKAHEAD, n - 1)] & s->mask), 1);
            size_t at = hashes[i] & s->mask;
            while (s->slots[at]) at = (at + 1) & s->mask;
            s->slots[at] = (uint32_t)(first + i + 1);
        }
    }
}

/* Room for n groups, with none in it yet. */
static rill_status open_groups(const rill_group_form *form, size_t n, rill_groups *g) {
    const rill_type key = form->key.type;
    const rill_type value = form->slots.down->result;
    const size_t slots = n > FEW ? (size_t)4 << rill_floor_log2(n - 1) : 0;
    *g = (rill_groups){.key_type = key, .value_type = value};
    g->private_store =
        rill_calloc(1, sizeof *g->private_store + slots * sizeof *g->private_store->slots);
    if (!g->private_store) return RILL_ERR_NO_MEMORY;
    g->private_store->key = form->key;
    g->private_store->down = rill_collector_retain(form->slots.down);
    g->private_store->mask = slots ? slots - 1 : 0;
    g->keys = rill_malloc_aligned(n, key.size, key.align);
    if (g->keys && value.size) g->values = rill_malloc_aligned(n, value.size, value.align);
    return g->keys && (g->values || !value.size) ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status add_group(const rill_group_form *form, const rill_group_table *t, size_t id,
                             rill_groups *g) {
    const rill_collector *const down = form->slots.down;
    const char *const key = t->keys + id * form->key.type.size;
    void *const value = value_at(g, g->count);
    rill_status status =
        down->ops->finish(down, rill_slot_state(&form->slots, t->states, id), value);
    if (status) return rill_key_failed(form->key, key, status);
    status = rill_key_keep(form->key, (void *)key_at(g, g->count), key);
    if (status)
        rill_result_release(down, value);
    else
        g->count++;
    return status;
}

rill_status rill_groups_make(const rill_group_form *form, const rill_group_table *t,
                             rill_groups *out) {
    rill_groups g = {0};
    uint32_t *order = NULL;
    rill_status status = rill_rank_order(t->ranks, t->ranks ? t->count : 0, &order);
    if (!status) status = open_groups(form, t->count, &g);
    for (size_t i = 0; i < t->count && !status; i++) {
        if (order && i + LOOKAHEAD < t->count) {
            __builtin_prefetch(t->states + order[i + LOOKAHEAD] * form->slots.stride);
            __builtin_prefetch(t->keys + order[i + LOOKAHEAD] * form->key.type.size);
        }
        status = add_group(form, t, order ? order[i] : i, &g);
    }
    free(order);
    if (status) {
        rill_groups_free(&g);
        return status;
    }
    index_keys(&g);
    *out = g;
    return RILL_OK;
}

void *rill_groups_find(const rill_groups *groups, const void *key) {
    if (!groups || !groups->private_store || !key) return NULL;
    const struct rill_groups_store *const s = groups->private_store;
    const void *const sought = s->key.text ? &key : key;
    if (!s->mask) {
        for (size_t i = 0; i < groups->count; i++)
            if (rill_keys_equal(s->key, sought, key_at(groups, i))) return value_at(groups, i);
        return NULL;
    }
    uint64_t hash;
    rill_keys_hash(s->key, sought, 1, &hash);
    for (size_t at = hash & s->mask; s->slots[at]; at = (at + 1) & s->mask)
        if (rill_keys_equal(s->key, sought, key_at(groups, s->slots[at] - 1)))
            return value_at(groups, s->slots[at] - 1);
    return NULL;
}

void rill_groups_free(rill_groups *groups) {
    if (!groups || !groups->private_store) return;
    struct rill_groups_store *const s = groups->private_store;
    for (size_t i = 0; s->down->ops->release && i < groups->count; i++)
        rill_result_release(s->down, value_at(groups, i));
    rill_keys_free(s->key, (void *)groups->keys, groups->count);
    free((void *)groups->keys);
    free(groups->values);
    rill_collector_free(s->down);
    free(s);
    *groups = (rill_groups){0};
}

void rill_groups_release(const rill_collector *c, void *result) {
    (void)c;
    rill_groups_free(result);
}
