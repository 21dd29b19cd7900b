#include "base/memory.h"
#include "containers/array.h"
#include "containers/spool.h"
#include "pipeline/collector.h"
#include "saved/codec.h"

#include <rill/collectors.h>

#include <string.h>

static rill_status bind(rill_collector *c) {
    c->state = RILL_TYPE(rill_spool);
    c->result = RILL_TYPE(rill_array);
    c->merging = RILL_MERGE_IN_ORDER;
    c->lists_only = true;
    return RILL_OK;
}

static rill_status supply(const rill_collector *c, void *state) {
    ((rill_spool *)state)->type = c->input;
    return RILL_OK;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)c;
    (void)worker;
    return rill_spool_add(state, batch);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const rill_batch all = rill_spool_all(right);
    return accumulate(c, left, &all, NULL);
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const rill_spool *const spool = state;
    rill_array array;
    const rill_status status = rill_array_new(&array, spool->count, c->input);
    if (status) return status;
    if (spool->count) memcpy(array.data, spool->data, spool->count * c->input.size);
    *(rill_array *)result = array;
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const rill_spool *const spool = state;
    rill_put_u64(out, spool->count);
    rill_put_elements(out, spool->data, spool->count, c->input);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const size_t count = rill_get_count(in, c->input.size);
    if (!count) return;
    void *const elements = rill_malloc(count, c->input.size);
    if (elements) rill_get_elements(in, elements, count, c->input);
    in->status = elements ? rill_spool_add(state, &(rill_batch){.data = elements, .count = count})
                          : RILL_ERR_NO_MEMORY;
    free(elements);
}

static void destroy(const rill_collector *c, void *state) {
    (void)c;
    rill_spool_free(state);
}

static void release(const rill_collector *c, void *result) {
    (void)c;
    rill_array_free(result);
}

rill_collector *rill_to_list(void) {
    static const rill_collector_ops ops = {.name = "to_list",
                                           .bind = bind,
                                           .supply = supply,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = finish,
                                           .destroy = destroy,
                                           .release = release};
    return rill_collector_plain(&ops);
}
