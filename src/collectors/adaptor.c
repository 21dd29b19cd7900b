#include "collectors/adaptor.h"

#include "saved/codec.h"

static const rill_collector *child_of(const rill_collector *c) {
    return ((const rill_adaptor *)c)->child;
}

static rill_status supply(const rill_collector *c, void *state) {
    return rill_state_supply(child_of(c), state);
}

static rill_branch branch(const rill_collector *c, size_t i) {
    return (rill_branch){i ? NULL : child_of(c), 0, ((const rill_adaptor *)c)->filters};
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    return child_of(c)->ops->combine(child_of(c), left, right);
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    return child_of(c)->ops->finish(child_of(c), state, result);
}

static void destroy(const rill_collector *c, void *state) {
    rill_state_destroy(child_of(c), state);
}

static void release(const rill_collector *c, void *result) {
    rill_result_release(child_of(c), result);
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    rill_state_save(child_of(c), state, out);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    rill_state_load(child_of(c), state, in);
}

static void dispose(rill_collector *c) {
    rill_collector_free(((rill_adaptor *)c)->child);
}

rill_collector *rill_adaptor_new(const rill_collector_ops *ops, rill_collector *child,
                                 const void *descriptor, const void *context,
                                 rill_kernel_shape shape) {
    rill_kernel kernel;
    const rill_status status = rill_kernel_adopt(&kernel, descriptor, context, shape);
    rill_adaptor *const a = status ? NULL : rill_collector_new(sizeof *a, ops);
    if (!a) {
        rill_collector *const failed =
            status ? rill_collector_failed(status) : rill_collector_no_memory();
        rill_collector_free(child);
        return rill_collector_named(failed, ops->name);
    }
    a->child = child;
    a->kernel = kernel;
    a->ops = *ops;
    a->ops.dispose = dispose;
    a->base.ops = &a->ops;
    return &a->base;
}

rill_status rill_adaptor_bind(rill_collector *c, const rill_type *made) {
    rill_adaptor *const a = (rill_adaptor *)c;
    c->signature = rill_kernel_signature(&a->kernel);
    const rill_status status = rill_collector_bind_child(c, a->child, made);
    if (status) return status;
    /* What the child lacks stays null, so that a grouping can skip a million empty calls. */
    const rill_collector_ops *const own = a->child->ops;
    a->ops.supply = own->supply ? supply : NULL;
    a->ops.destroy = own->destroy ? destroy : NULL;
    a->ops.branch = branch;
    a->ops.combine = combine;
    a->ops.save = save;
    a->ops.load = load;
    if (!own->scatter) a->ops.scatter = NULL;
    if (!a->ops.finish) {
        a->ops.finish = finish;
        a->ops.release = own->release ? release : NULL;
        c->plain_result = a->child->plain_result;
    }
    c->state = a->child->state;
    c->result = a->child->result;
    return RILL_OK;
}
