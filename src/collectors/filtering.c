#include "collectors/adaptor.h"
#include "containers/scratch.h"
#include "ops/dropping.h"

static rill_status bind(rill_collector *c) {
    ((rill_adaptor *)c)->filters = true;
    const rill_status status =
        rill_type_expect(c->name, ((rill_adaptor *)c)->kernel.input, c->input);
    return status ? status : rill_adaptor_bind(c, NULL);
}

/* What a batch needs beside the elements that are kept, with room for the kernels' slack. */
typedef struct side_buffers {
    uint64_t offsets[RILL_BATCH_MAX + RILL_ARENA_SLACK];
    uint32_t ids[RILL_BATCH_MAX + RILL_ARENA_SLACK];
    uint8_t mask[RILL_BATCH_MAX + RILL_ARENA_SLACK];
} side_buffers;

static rill_status pass_kept(const rill_adaptor *a, rill_recipients to, rill_batch batch,
                             rill_worker *worker, side_buffers *side, void *kept) {
    const rill_kernel *const k = &a->kernel;
    rill_dropper dropper = {.kernels = rill_kernels(),
                            .ahead = &worker->ahead,
                            .element_size = k->input.size,
                            .mask = side->mask,
                            .kept = kept,
                            .offsets = a->base.positions ? side->offsets : NULL};
    const rill_status status = RILL_CALL(rill_predicate_fn, k, batch.data, batch.count, side->mask);
    if (status) return status;
    if (to.ids) {
        (void)dropper.kernels->compress(to.ids, sizeof *to.ids, side->mask, batch.count, side->ids,
                                        &(rill_ahead){0});
        to.ids = side->ids;
    }
    rill_dropper_apply(&dropper, &batch);
    return rill_adaptor_pass(a, to, &batch, worker);
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    rill_scratch *const side = rill_scratch_borrow(worker, 1, RILL_TYPE(side_buffers));
    rill_scratch *const kept = rill_scratch_borrow(worker, batch->count, c->input);
    const rill_status status =
        side && kept ? pass_kept((const rill_adaptor *)c, (rill_recipients){states, stride, ids},
                                 *batch, worker, side->data, kept->data)
                     : RILL_ERR_NO_MEMORY;
    rill_scratch_return(worker, kept);
    rill_scratch_return(worker, side);
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    return scatter(c, state, 0, NULL, batch, worker);
}

rill_collector *rill_filtering(const rill_predicate *p, const void *ctx,
                               rill_collector *downstream) {
    static const rill_collector_ops ops = {
        .name = "filtering", .bind = bind, .accumulate = accumulate, .scatter = scatter};
    return rill_adaptor_new(&ops, downstream, p, ctx, RILL_TAKES);
}
