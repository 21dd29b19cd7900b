#include "pipeline/collector.h"

#include "base/error.h"
#include "base/mix.h"
#include "base/spare.h"
#include "base/type.h"
#include "saved/codec.h"

#include <stdatomic.h>
#include <string.h>

void *rill_collector_new(size_t size, const rill_collector_ops *ops) {
    rill_collector *const c = rill_spare_zeroed(size);
    if (!c) return NULL;
    c->ops = ops;
    c->name = ops->name;
    return c;
}

static rill_status bind_no_memory(rill_collector *c) {
    (void)c;
    return rill_fail_no_memory();
}

static const rill_collector_ops no_memory_ops = {.name = "collect", .bind = bind_no_memory};

/* All threads share it, so nothing may write to it. */
static rill_collector no_memory = {.ops = &no_memory_ops, .name = "collect"};

rill_collector *rill_collector_no_memory(void) {
    return &no_memory;
}

typedef struct failed {
    rill_collector base;
    rill_failure failure;
} failed;

static rill_status bind_failed(rill_collector *c) {
    return rill_fail_within(rill_failure_report(&((failed *)c)->failure), "%s", c->name);
}

static void dispose_failed(rill_collector *c) {
    rill_failure_clear(&((failed *)c)->failure);
}

rill_collector *rill_collector_failed(rill_status status) {
    static const rill_collector_ops ops = {
        .name = "collect", .bind = bind_failed, .dispose = dispose_failed};
    failed *const c = rill_collector_new(sizeof *c, &ops);
    if (!c) return &no_memory;
    rill_failure_keep(&c->failure, status);
    return &c->base;
}

rill_collector *rill_collector_plain(const rill_collector_ops *ops) {
    rill_collector *const c = rill_collector_new(sizeof *c, ops);
    return c ? c : &no_memory;
}

rill_collector *rill_collector_named(rill_collector *c, const char *name) {
    if (c != &no_memory) c->name = name;
    return c;
}

rill_collector *rill_collector_knowing(rill_collector *c, rill_members members) {
    if (c && c != &no_memory) c->members = members;
    return c;
}

rill_status rill_collector_expect(const rill_collector *c, rill_type type, rill_record_use use) {
    const rill_status status = rill_members_expect(c->name, use, c->members);
    return status ? status : rill_type_expect(c->name, type, c->input);
}

rill_status rill_collector_bind(rill_collector *c, rill_type input) {
    if (!c) return rill_fail(RILL_ERR_ARGUMENT, "the collector is null");
    if (c != &no_memory) c->input = input;
    const rill_status status = c->ops->bind(c);
    if (!status && c->cannot_combine && c->merging != RILL_MERGE_SHARED)
        return rill_fail(
            RILL_ERR_ARGUMENT,
            "%s: a concurrent collector needs a combiner beside one that is not concurrent",
            c->name);
    if (!status && !c->unsavable && !c->ops->save) c->unsavable = c->name;
    return status;
}

rill_status rill_collector_bind_child(rill_collector *parent, rill_collector *child,
                                      const rill_type *made) {
    if (!child)
        return rill_fail(RILL_ERR_ARGUMENT, "%s: the downstream collector is null", parent->name);
    if (child != &no_memory) child->many |= parent->many;
    if (parent->depth == RILL_MAX_NESTING)
        return rill_fail(RILL_ERR_LIMIT, "collectors nest more than %d deep", RILL_MAX_NESTING);
    if (child != &no_memory) child->depth = parent->depth + 1;
    if (!made) (void)rill_collector_knowing(child, parent->members);
    const rill_status status = rill_collector_bind(child, made ? *made : parent->input);
    if (status == RILL_ERR_LIMIT) return status; /* a hundred names would bury the cause */
    if (status) return rill_fail_within(status, "%s", parent->name);
    if (child->merging > parent->merging) parent->merging = child->merging;
    if (!parent->unsavable) parent->unsavable = child->unsavable;
    parent->holds_owner |= child->holds_owner || rill_result_owns_memory(child);
    parent->parameters = rill_mix(parent->parameters, rill_collector_digest(child));
    parent->state_owns += child->state_owns;
    parent->state_grows |= child->state_grows;
    parent->pinned |= child->pinned;
    parent->cannot_combine |= child->cannot_combine;
    parent->positions |= child->positions;
    parent->places |= child->places;
    if (!parent->tiling) parent->tiling = child->tiling;
    parent->sees_order |= child->sees_order;
    parent->signature += child->signature;
    return RILL_OK;
}

rill_collector *rill_collector_retain(const rill_collector *c) {
    rill_collector *const shared = (rill_collector *)c;
    shared->other_owners++;
    return shared;
}

uint64_t rill_collector_digest(const rill_collector *c) {
    uint64_t digest = rill_mix(c->parameters, (uintptr_t)c->name);
    digest = rill_mix(rill_mix(digest, (uintptr_t)c->ops->accumulate), (uintptr_t)c->ops->finish);
    digest = rill_mix(rill_mix(digest, c->state.size << 2 | c->merging), c->result.size);
    return rill_mix(rill_mix(digest, c->input.size << 4 | c->input.kind), c->signature);
}

void rill_result_release(const rill_collector *c, void *result) {
    if (c->ops->release) c->ops->release(c, result);
}

/* Disposing of one frees its children. They wait in a list, so that no depth overflows the stack.
 */
void rill_collector_free(rill_collector *c) {
    static _Thread_local rill_collector *waiting;
    static _Thread_local bool freeing;
    if (!c || c == &no_memory) return;
    /* A sole owner races with nobody, and so is spared a locked instruction. */
    if (c->other_owners && atomic_fetch_sub(&c->other_owners, 1) != 0) return;
    c->next_to_free = waiting;
    waiting = c;
    if (freeing) return;
    freeing = true;
    while ((c = waiting)) {
        waiting = c->next_to_free;
        if (c->ops->dispose) c->ops->dispose(c);
        rill_spare_give(c);
    }
    freeing = false;
}

rill_status rill_state_supply(const rill_collector *c, void *state) {
    memset(state, 0, c->state.size);
    return c->ops->supply ? c->ops->supply(c, state) : RILL_OK;
}

void rill_state_destroy(const rill_collector *c, void *state) {
    if (c->ops->destroy) c->ops->destroy(c, state);
}

rill_status rill_counts_combine(const rill_collector *c, void *left, void *right) {
    (void)c;
    *(uint64_t *)left += *(const uint64_t *)right;
    return RILL_OK;
}

rill_status rill_state_is_result(const rill_collector *c, void *state, void *result) {
    if (c->result.size) memcpy(result, state, c->result.size);
    return RILL_OK;
}

/* Four bytes, as a million groups may each have one. */
static uint32_t mark_of(const rill_collector *c) {
    uint32_t mark = (uint32_t)c->input.size << 4 | (uint32_t)c->input.kind;
    for (const char *letter = c->ops->name; *letter; letter++) mark = mark * 31 + (uint8_t)*letter;
    return mark;
}

void rill_state_save(const rill_collector *c, void *state, rill_encoder *out) {
    const uint32_t mark = mark_of(c);
    rill_put_elements(out, &mark, 1, RILL_TYPE(uint32_t));
    if (!out->status) c->ops->save(c, state, out);
}

void rill_state_load(const rill_collector *c, void *state, rill_decoder *in) {
    uint32_t mark = 0;
    rill_get_elements(in, &mark, 1, RILL_TYPE(uint32_t));
    if (rill_decoder_require(in, mark == mark_of(c), "was made by another collector"))
        c->ops->load(c, state, in);
}

rill_status rill_collector_check_result(const rill_collector *c, const void *out, size_t size) {
    if (!out && c->result.size)
        return rill_fail(RILL_ERR_ARGUMENT, "%s: the place for the result is null", c->name);
    if (size != c->result.size)
        return rill_fail(RILL_ERR_TYPE, "%s gives %zu bytes (%s) but the result has room for %zu",
                         c->name, c->result.size, rill_kind_name(c->result.kind), size);
    return RILL_OK;
}
