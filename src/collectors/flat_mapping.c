#include "collectors/adaptor.h"
#include "containers/scratch.h"
#include "ops/emit.h"

typedef struct outflow {
    rill_emitter emitter;
    const rill_adaptor *adaptor;
    void *state;
    rill_worker *worker;
    uint64_t position;
} outflow;

static rill_status bind(rill_collector *c) {
    const rill_kernel *const k = &((rill_adaptor *)c)->kernel;
    const rill_status status = rill_type_expect(c->name, k->input, c->input);
    return status ? status : rill_adaptor_bind(c, &k->output);
}

static rill_status pass_written(rill_emitter *e) {
    static const uint64_t same_position[RILL_BATCH_MAX];
    const outflow *const o = (const outflow *)e;
    rill_batch batch = rill_emitter_written(e);
    batch.position = o->position;
    batch.offsets = o->adaptor->base.positions ? same_position : NULL;
    e->to.next = e->start;
    return rill_adaptor_pass(o->adaptor, (rill_recipients){.states = o->state}, &batch, o->worker);
}

/* Only a call for each element can tell whose outputs are whose, so positions cost that. */
static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const rill_adaptor *const a = (const rill_adaptor *)c;
    const rill_kernel *const k = &a->kernel;
    rill_scratch *const out = rill_scratch_borrow(worker, rill_adaptor_step(a), k->output);
    rill_status status = out ? RILL_OK : RILL_ERR_NO_MEMORY;
    for (rill_batch rest = *batch; rest.count && !status;) {
        const rill_batch portion =
            rill_batch_take(&rest, c->positions ? 1 : rest.count, k->input.size);
        outflow o = {{.refill = pass_written, .size = k->output.size},
                     a,
                     state,
                     worker,
                     rill_batch_position(&portion, 0)};
        rill_emitter_point(&o.emitter, out->data, rill_adaptor_step(a));
        status = RILL_CALL(rill_multi_mapper_fn, k, portion.data, portion.count, &o.emitter.to);
        status = rill_emitter_settle(&o.emitter, status);
        if (!status) status = pass_written(&o.emitter);
    }
    rill_scratch_return(worker, out);
    return status;
}

rill_collector *rill_flat_mapping(const rill_multi_mapper *f, const void *ctx,
                                  rill_collector *downstream) {
    static const rill_collector_ops ops = {
        .name = "flat_mapping", .bind = bind, .accumulate = accumulate};
    return rill_adaptor_new(&ops, downstream, f, ctx, RILL_TAKES_AND_MAKES);
}
