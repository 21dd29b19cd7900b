#include "io/partial.h"

#include "base/fpenv.h"
#include "base/memory.h"
#include "base/type.h"
#include "containers/array.h"
#include "exec/join.h"
#include "io/together.h"

#include <string.h>

void rill_partial_free(rill_partial *partial) {
    if (!partial) return;
    rill_state_free(partial->collector, partial->state);
    rill_state_free(partial->collector, partial->spare);
    rill_collector_free(partial->collector);
    free(partial);
}

rill_status rill_partial_new(rill_collector *c, rill_type input, rill_partial **out) {
    rill_status status = rill_collector_bind(c, input);
    if (!status && c->unsavable)
        status = rill_fail(RILL_ERR_ARGUMENT, "the state of %s cannot be saved", c->unsavable);
    rill_partial *const partial = status ? NULL : rill_calloc(1, sizeof *partial);
    if (!partial) {
        rill_collector_free(c);
        return status ? status : RILL_ERR_NO_MEMORY;
    }
    partial->collector = c;
    partial->shard.count = 1;
    status = rill_state_new(c, &partial->state);
    if (status)
        rill_partial_free(partial);
    else
        *out = partial;
    return status;
}

static rill_status load(rill_partial *partial, rill_decoder *state) {
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    rill_state_load(partial->collector, partial->state, state);
    rill_fpenv_leave(&saved);
    rill_get_pause(state);
    (void)rill_decoder_require(state, !state->left, "is damaged: bytes follow its state");
    return state->status;
}

bool rill_partial_usable(const rill_partial *partial) {
    if (partial && partial->state) return true;
    (void)rill_fail(RILL_ERR_ARGUMENT, "the partial result %s",
                    partial ? "was spoilt by a failure" : "is null");
    return false;
}

rill_status rill_private_check_result(const rill_partial *partial, const void *out, size_t size) {
    return rill_partial_usable(partial) ? rill_collector_check_result(partial->collector, out, size)
                                        : RILL_ERR_ARGUMENT;
}

rill_status rill_private_finish_in_place(rill_partial *partial, void *out) {
    const rill_collector *const c = partial->collector;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    rill_error_retire();
    const rill_status status = c->ops->finish(c, partial->state, out);
    rill_fpenv_leave(&saved);
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

rill_status rill_private_finish_together(rill_partial *partial, void *out, size_t size,
                                         rill_status (*agree)(const void *team, rill_status own),
                                         const void *team) {
    rill_status own = rill_private_check_result(partial, out, size);
    void *const result =
        own ? NULL : rill_malloc_aligned(1, size, partial->collector->result.align);
    if (!own) own = result ? rill_private_finish_in_place(partial, result) : RILL_ERR_NO_MEMORY;
    const rill_status status = agree ? agree(team, own) : own;
    if (!own && !status) memcpy(out, result, size);
    if (!own && status) rill_result_release(partial->collector, result);
    free(result);
    rill_partial_free(partial);
    return status;
}

void *rill_private_allocate(size_t count, size_t size) {
    return rill_malloc(count, size);
}

rill_status rill_partial_finish(rill_partial *partial, void *out, size_t size) {
    if (!partial || !rill_has_plain_large_result(partial->collector))
        return rill_private_finish_together(partial, out, size, NULL, NULL);
    rill_status status = rill_private_check_result(partial, out, size);
    if (!status) status = rill_private_finish_in_place(partial, out);
    rill_partial_free(partial);
    return status;
}

uint64_t *rill_partial_counters(rill_partial *partial) {
    return partial ? partial->counters : NULL;
}

static rill_status write_unended(const rill_partial *partial, const char *label, rill_encoder *e) {
    if (!rill_partial_usable(partial)) return RILL_ERR_ARGUMENT;
    rill_part_head head = {.shard = partial->shard,
                           .type = partial->collector->input,
                           .label = label,
                           .label_length = strlen(label)};
    memcpy(head.counters, partial->counters, sizeof head.counters);
    rill_part_begin(e, &head);
    RILL_IN_DEFAULT_FPENV(rill_state_save(partial->collector, partial->state, e));
    return e->status;
}

rill_status rill_partial_pour(const rill_partial *partial, const char *label, rill_outlet *outlet) {
    rill_encoder e = {.outlet = outlet};
    rill_status status = write_unended(partial, label, &e);
    if (!status && e.size) status = outlet->take(outlet, e.bytes, e.size);
    free(e.bytes);
    return status;
}

rill_status rill_private_partial_send(const rill_partial *partial, rill_outlet *outlet) {
    return rill_partial_pour(partial, "", outlet);
}

rill_status rill_partial_encode(const rill_partial *partial, rill_array *bytes) {
    if (!bytes) return rill_fail(RILL_ERR_ARGUMENT, "the place for the bytes is null");
    rill_encoder e = {0};
    rill_array array;
    rill_status status = write_unended(partial, "", &e);
    if (!status) rill_part_end(&e);
    if (!status) status = e.status;
    if (!status) status = rill_array_new(&array, e.size, RILL_TYPE(uint8_t));
    if (!status && e.bytes) {
        memcpy(array.data, e.bytes, e.size);
        *bytes = array;
    }
    free(e.bytes);
    return status;
}

rill_status rill_partial_add(rill_partial *partial, const rill_part_head *head,
                             rill_decoder *state) {
    if (!rill_same_type(head->type, partial->collector->input))
        return rill_fail(RILL_ERR_FORMAT, "was made from %s, not %s",
                         rill_describe(head->type).text,
                         rill_describe(partial->collector->input).text);
    for (size_t i = 0; i < RILL_PARTIAL_COUNTERS; i++) partial->counters[i] += head->counters[i];
    return load(partial, state);
}

/* Ends the taking in of an encoded partial. */
static rill_status spoil_unless_ok(rill_partial *partial, rill_status status) {
    if (!status) return RILL_OK;
    if (status == RILL_ERR_FORMAT)
        (void)rill_fail(status, "the encoded partial result %s", rill_last_error());
    rill_state_free(partial->collector, partial->state);
    partial->state = NULL;
    return status;
}

rill_status rill_partial_absorb(rill_partial *partial, const void *bytes, size_t size) {
    if (!rill_partial_usable(partial)) return RILL_ERR_ARGUMENT;
    rill_part_head head;
    rill_decoder state;
    rill_status status = RILL_OK;
    if (!bytes) status = rill_fail(RILL_ERR_ARGUMENT, "the encoded partial result is null");
    if (size > PTRDIFF_MAX)
        status = rill_fail(RILL_ERR_LIMIT, "%zu bytes do not fit in memory", size);
    if (!status) status = rill_part_open(bytes, size, &head, &state);
    if (!status) status = rill_partial_add(partial, &head, &state);
    return spoil_unless_ok(partial, status);
}

static rill_status empty(rill_partial *partial) {
    if (!rill_partial_usable(partial)) return RILL_ERR_ARGUMENT;
    rill_state_free(partial->collector, partial->state);
    partial->state = NULL;
    memset(partial->counters, 0, sizeof partial->counters);
    return rill_state_new(partial->collector, &partial->state);
}

rill_status rill_partial_replace(rill_partial *partial, const void *bytes, size_t size) {
    const rill_status status = empty(partial);
    if (status) return status;
    partial->shard = (rill_shard_info){.count = 1};
    return rill_partial_absorb(partial, bytes, size);
}

rill_status rill_private_partial_receive(rill_partial *partial, rill_inlet *inlet, bool replace) {
    rill_part_head head;
    rill_decoder state = {.inlet = inlet};
    rill_status status = replace ? empty(partial) : RILL_OK;
    if (status) return status;
    rill_get_pause(&state);
    status = rill_part_get_head(&state, &head);
    if (!status) status = rill_partial_add(partial, &head, &state);
    return spoil_unless_ok(partial, status);
}
