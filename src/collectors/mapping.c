#include "collectors/adaptor.h"
#include "containers/scratch.h"

static rill_status bind(rill_collector *c) {
    const rill_kernel *const k = &((rill_adaptor *)c)->kernel;
    const rill_status status = rill_type_expect(c->name, k->input, c->input);
    return status ? status : rill_adaptor_bind(c, &k->output);
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    const rill_adaptor *const a = (const rill_adaptor *)c;
    const rill_kernel *const k = &a->kernel;
    const size_t step = rill_least(rill_adaptor_step(a), batch->count);
    rill_scratch *const out = rill_scratch_borrow(worker, step, k->output);
    rill_status status = out ? RILL_OK : RILL_ERR_NO_MEMORY;
    for (rill_batch rest = *batch; rest.count && !status;) {
        const rill_recipients to = {states, stride, ids ? ids + (batch->count - rest.count) : NULL};
        rill_batch portion = rill_batch_take(&rest, step, k->input.size);
        status = RILL_CALL(rill_mapper_fn, k, portion.data, portion.count, out->data);
        portion.data = out->data;
        if (!status) status = rill_adaptor_pass(a, to, &portion, worker);
    }
    rill_scratch_return(worker, out);
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    return scatter(c, state, 0, NULL, batch, worker);
}

rill_collector *rill_mapping(const rill_mapper *f, const void *ctx, rill_collector *downstream) {
    static const rill_collector_ops ops = {
        .name = "mapping", .bind = bind, .accumulate = accumulate, .scatter = scatter};
    return rill_adaptor_new(&ops, downstream, f, ctx, RILL_TAKES_AND_MAKES);
}
