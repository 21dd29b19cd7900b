/* A result finds its keys with the indexes that numbered them. */
#include "collectors/group/result.h"

#include "collectors/spans.h"

enum {
    FEW = 8,       /* groups, which are searched in turn */
    LOOKAHEAD = 16 /* groups between a prefetch and its use */
};

typedef struct finder {
    rill_hash_index index;
    size_t first; /* the number of the group with id 0 */
} finder;

struct rill_groups_store {
    rill_key_form key;
    rill_collector *down; /* which releases the values */
    uint32_t *places;     /* in the result, by each group's number; null if they are the same */
    size_t count;         /* of finders; 0 if there are few groups */
    finder finders[];
};

typedef struct making {
    const rill_group_form *form;
    rill_roll roll;
    rill_groups groups;
    uint16_t *finished; /* by span: how many of its groups */
} making;

_Static_assert(RILL_SPAN <= UINT16_MAX, "a span's count fits");

static char *key_at(const rill_groups *g, size_t i) {
    return (char *)g->keys + i * g->key_type.size;
}

static void *value_at(const rill_groups *g, size_t i) {
    return g->values ? (char *)g->values + i * g->value_type.size : key_at(g, i);
}

/* Room for the groups, with none in it yet. */
static rill_status open_groups(const rill_group_form *form, const rill_roll *roll, rill_groups *g) {
    const rill_type key = form->key.type;
    const rill_type value = form->slots.down->result;
    const size_t n = roll->count;
    const size_t finders = n > FEW ? roll->tables.count : 0;
    struct rill_groups_store *const s = rill_calloc(1, sizeof *s + finders * sizeof(finder));
    if (!s) return RILL_ERR_NO_MEMORY;
    *g = (rill_groups){.key_type = key, .value_type = value, .private_store = s};
    s->key = form->key;
    s->down = rill_collector_retain(form->slots.down);
    s->count = finders;
    if (finders && roll->order && !(s->places = rill_malloc(n, sizeof *s->places)))
        return RILL_ERR_NO_MEMORY;
    g->keys = rill_malloc_aligned(n, key.size, key.align);
    if (g->keys && value.size) g->values = rill_malloc_aligned(n, value.size, value.align);
    return g->keys && (g->values || !value.size) ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status finish_span(void *context, size_t begin, size_t end) {
    const making *const m = context;
    const rill_group_form *const form = m->form;
    const rill_collector *const down = form->slots.down;
    uint32_t *const places = m->groups.private_store->places;
    rill_status status = RILL_OK;
    size_t i = begin;
    for (; i < end; i++) {
        if (places && i + LOOKAHEAD < end) {
            const rill_group_place later = rill_roll_place(&m->roll, i + LOOKAHEAD);
            __builtin_prefetch(later.table->states + later.id * form->slots.stride);
            __builtin_prefetch(rill_group_key_at(form, later.table, later.id));
            __builtin_prefetch(places + m->roll.order[i + LOOKAHEAD], 1);
        }
        const rill_group_place at = rill_roll_place(&m->roll, i);
        char *const key = rill_group_key_at(form, at.table, at.id);
        status = down->ops->finish(down, rill_slot_state(&form->slots, at.table->states, at.id),
                                   value_at(&m->groups, i));
        if (status) {
            (void)rill_key_failed(form->key, key, status);
            break;
        }
        rill_key_move(form->key, key_at(&m->groups, i), key);
        if (places) places[m->roll.order[i]] = (uint32_t)i;
    }
    m->finished[begin / RILL_SPAN] = (uint16_t)(i - begin);
    return status;
}

static void release(const rill_groups *g, size_t first, size_t n) {
    const struct rill_groups_store *const s = g->private_store;
    for (size_t i = 0; s->down->ops->release && i < n; i++)
        rill_result_release(s->down, value_at(g, first + i));
    if (n) rill_keys_free(s->key, key_at(g, first), n);
}

static rill_status finish_all(making *m) {
    const size_t spans = rill_divide_up(m->roll.count, RILL_SPAN);
    uint16_t only = 0;
    m->finished = spans > 1 ? rill_calloc(spans, sizeof only) : &only;
    if (!m->finished) return RILL_ERR_NO_MEMORY;
    const rill_status status = rill_for_spans(m->roll.tables.run, m->roll.count, finish_span, m);
    for (size_t k = 0; status && k < spans; k++) release(&m->groups, k * RILL_SPAN, m->finished[k]);
    if (spans > 1) free(m->finished);
    m->finished = NULL;
    return status;
}

static void take_indexes(struct rill_groups_store *s, const rill_roll *roll) {
    for (size_t k = 0; k < s->count; k++) {
        s->finders[k] = (finder){roll->tables.each[k].index, roll->firsts ? roll->firsts[k] : 0};
        roll->tables.each[k].index = (rill_hash_index){0};
    }
}

rill_status rill_groups_make(const rill_group_form *form, rill_group_tables tables,
                             rill_groups *out) {
    making m = {.form = form};
    rill_status status = rill_roll_call(&m.roll, tables);
    if (!status) status = open_groups(form, &m.roll, &m.groups);
    if (!status) status = finish_all(&m);
    if (status) {
        rill_groups_free(&m.groups);
    } else {
        take_indexes(m.groups.private_store, &m.roll);
        m.groups.count = m.roll.count;
        *out = m.groups;
    }
    rill_roll_free(&m.roll);
    return status;
}

void *rill_groups_find(const rill_groups *groups, const void *key) {
    if (!groups || !groups->private_store || !key) return NULL;
    const struct rill_groups_store *const s = groups->private_store;
    const void *const sought = s->key.text ? &key : key;
    if (!s->count) {
        for (size_t i = 0; i < groups->count; i++)
            if (rill_keys_equal(s->key, sought, key_at(groups, i))) return value_at(groups, i);
        return NULL;
    }
    uint64_t hash;
    rill_keys_hash(s->key, sought, 1, &hash);
    const finder *const f = s->finders + (hash & (s->count - 1));
    /* As in a table, a text whose hash is another's has moved on to the next number. */
    for (uint32_t id; rill_hash_index_find(&f->index, hash, sought, &id); hash++) {
        const size_t i = s->places ? s->places[f->first + id] : f->first + id;
        if (!s->key.text || rill_keys_equal(s->key, sought, key_at(groups, i)))
            return value_at(groups, i);
    }
    return NULL;
}

void rill_groups_free(rill_groups *groups) {
    if (!groups || !groups->private_store) return;
    struct rill_groups_store *const s = groups->private_store;
    release(groups, 0, groups->count);
    for (size_t k = 0; k < s->count; k++) rill_hash_index_free(&s->finders[k].index);
    free((void *)groups->keys);
    free(groups->values);
    free(s->places);
    rill_collector_free(s->down);
    free(s);
    *groups = (rill_groups){0};
}

void rill_groups_release(const rill_collector *c, void *result) {
    (void)c;
    rill_groups_free(result);
}
