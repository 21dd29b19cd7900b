#include "base/memory.h"
#include "collectors/adaptor.h"

#include <string.h>

static rill_status bind(rill_collector *c) {
    const rill_kernel *const k = &((rill_adaptor *)c)->kernel;
    const rill_status status = rill_adaptor_bind(c, NULL);
    if (status) return status;
    if (!rill_same_type(k->input, c->result))
        return rill_fail(RILL_ERR_TYPE, "%s: %s takes %s but the collector gives %s", c->name,
                         k->name, rill_describe(k->input).text, rill_describe(c->result).text);
    c->result = k->output;
    return RILL_OK;
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    return rill_adaptor_pass((const rill_adaptor *)c, (rill_recipients){states, stride, ids}, batch,
                             worker);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    return scatter(c, state, 0, NULL, batch, worker);
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const rill_adaptor *const a = (const rill_adaptor *)c;
    const rill_kernel *const k = &a->kernel;
    const size_t offset = rill_round_up(k->input.size, k->output.align);
    char *const both =
        rill_malloc_aligned(1, offset + k->output.size, rill_most(k->input.align, k->output.align));
    rill_status status = both ? a->child->ops->finish(a->child, state, both) : RILL_ERR_NO_MEMORY;
    if (!status) {
        status = RILL_CALL(rill_mapper_fn, k, both, 1, both + offset);
        rill_result_release(a->child, both);
    }
    if (!status) memcpy(result, both + offset, k->output.size);
    free(both);
    return status;
}

rill_collector *rill_collecting_and_then(rill_collector *c, const rill_mapper *f, const void *ctx) {
    static const rill_collector_ops ops = {.name = "collecting_and_then",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .scatter = scatter,
                                           .finish = finish};
    return rill_adaptor_new(&ops, c, f, ctx, RILL_TAKES_AND_MAKES);
}
