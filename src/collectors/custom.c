/* A collector of the caller's own. A state is the caller's, and then a flag that says whether it
 * has been handed over as the result. */
#include "base/error.h"
#include "base/sized.h"
#include "base/type.h"
#include "exec/join.h"
#include "pipeline/collector.h"
#include "pipeline/kernel.h"
#include "saved/codec.h"

#include <string.h>

typedef struct custom {
    rill_collector base;
    rill_collector_def def;
    rill_kernel accumulator;
    rill_kernel combiner;
    size_t identity_size; /* 0 if there is none */
    unsigned char identity[];
} custom;

enum { KNOWN = RILL_UNORDERED | RILL_CONCURRENT | RILL_IDENTITY_FINISH | RILL_POSITIONS };

static bool *handed_over(const custom *u, void *state) {
    return (bool *)state + u->accumulator.output.size;
}

static rill_status bind(rill_collector *c) {
    const custom *const u = (const custom *)c;
    const uint32_t traits = u->def.characteristics;
    c->state = u->accumulator.output;
    c->result = u->def.finish ? u->def.result : c->state;
    c->state.size += c->state.align;
    c->merging = traits & RILL_CONCURRENT  ? RILL_MERGE_SHARED
                 : traits & RILL_UNORDERED ? RILL_MERGE_ANY_ORDER
                                           : RILL_MERGE_BY_LEAF;
    if (!u->def.saved_size || !u->def.save || !u->def.load)
        c->unsavable = "a collector without saved_size, save and load";
    c->state_grows = u->def.destroy != NULL;
    c->pinned = traits & RILL_CONCURRENT;
    c->plain_result = !(u->def.finish ? u->def.release : u->def.destroy);
    c->parameters = rill_kernel_signature(&u->combiner);
    c->cannot_combine = !u->combiner.batch;
    c->sees_order = !(traits & RILL_UNORDERED);
    c->positions = traits & RILL_POSITIONS;
    c->signature = rill_kernel_signature(&u->accumulator);
    return rill_type_expect(c->name, u->accumulator.input, c->input);
}

static rill_status supply(const rill_collector *c, void *state) {
    const custom *const u = (const custom *)c;
    memcpy(state, u->identity, u->identity_size);
    rill_status status = RILL_OK;
    if (u->def.supply) RILL_IN_DEFAULT_FPENV(status = u->def.supply(u->accumulator.context, state));
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const rill_kernel *const k = &((const custom *)c)->accumulator;
    (void)worker;
    return RILL_CALL(rill_accumulator_fn, k, state, batch, NULL);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const rill_kernel *const k = &((const custom *)c)->combiner;
    if (!k->batch) return rill_fail(RILL_ERR_ARGUMENT, "merging parts needs a combiner");
    return RILL_CALL(rill_combiner_fn, k, left, right);
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const custom *const u = (const custom *)c;
    if (u->def.finish) return rill_mended(u->def.finish(u->accumulator.context, state, result));
    memcpy(result, state, c->result.size);
    *handed_over(u, state) = true;
    return RILL_OK;
}

static void destroy(const rill_collector *c, void *state) {
    const custom *const u = (const custom *)c;
    if (u->def.destroy && !*handed_over(u, state))
        RILL_IN_DEFAULT_FPENV(u->def.destroy(u->accumulator.context, state));
}

static void release(const rill_collector *c, void *result) {
    const custom *const u = (const custom *)c;
    void (*const drop)(const void *, void *) = u->def.finish ? u->def.release : u->def.destroy;
    if (drop) RILL_IN_DEFAULT_FPENV(drop(u->accumulator.context, result));
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const custom *const u = (const custom *)c;
    size_t size;
    RILL_IN_DEFAULT_FPENV(size = u->def.saved_size(u->accumulator.context, state));
    rill_put_u64(out, size);
    uint8_t *const room = rill_put_room(out, size);
    if (room) RILL_IN_DEFAULT_FPENV(out->status = u->def.save(u->accumulator.context, state, room));
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const custom *const u = (const custom *)c;
    const size_t size = rill_get_count(in, 1);
    const uint8_t *const bytes = rill_get_bytes(in, size);
    void *saved = NULL;
    if (bytes) in->status = rill_state_new(c, &saved);
    if (!in->status)
        in->status = rill_mended(u->def.load(u->accumulator.context, saved, bytes, size));
    if (!in->status) in->status = combine(c, state, saved);
    rill_state_free(c, saved);
}

static const rill_collector_ops ops = {.name = "collect",
                                       .bind = bind,
                                       .supply = supply,
                                       .accumulate = accumulate,
                                       .combine = combine,
                                       .save = save,
                                       .load = load,
                                       .finish = finish,
                                       .destroy = destroy,
                                       .release = release};

/* For a state that starts zeroed and owns nothing, which spares each leaf two calls. */
static const rill_collector_ops bare_ops = {.name = "collect",
                                            .bind = bind,
                                            .accumulate = accumulate,
                                            .combine = combine,
                                            .save = save,
                                            .load = load,
                                            .finish = finish,
                                            .release = release};

static rill_status adopt(custom *u, const rill_collector_def *given, const void *ctx) {
    rill_collector_def *const def = &u->def;
    rill_status status = rill_adopt_struct(
        def, sizeof *def, RILL_SIZE_THROUGH(rill_collector_def, load), given, "definition");
    if (status) return status;
    if (def->characteristics & ~(uint32_t)KNOWN)
        return rill_fail(RILL_ERR_ARGUMENT, "unknown characteristics %#x", def->characteristics);
    if (def->characteristics & RILL_IDENTITY_FINISH) def->finish = NULL;
    if (def->finish && (status = rill_type_check(def->result)))
        return rill_fail_within(status, "the result");
    status = rill_kernel_adopt(&u->accumulator, def->accumulator, ctx, RILL_TAKES_AND_MAKES);
    if (status) return rill_fail_within(status, "the accumulator");
    if (!def->combiner && (def->characteristics & RILL_CONCURRENT)) return RILL_OK;
    status = rill_kernel_adopt(&u->combiner, def->combiner, ctx, RILL_TAKES);
    if (status) return rill_fail_within(status, "the combiner");
    if (!rill_same_type(u->combiner.input, u->accumulator.output))
        return rill_fail(RILL_ERR_TYPE, "the combiner takes %s but the accumulator fills %s",
                         rill_describe(u->combiner.input).text,
                         rill_describe(u->accumulator.output).text);
    return RILL_OK;
}

static rill_collector *make(const rill_collector_def *def, const void *ctx, const void *identity) {
    custom checked = {0};
    const rill_status status = adopt(&checked, def, ctx);
    if (status) return rill_collector_failed(status);
    checked.identity_size = identity ? checked.accumulator.output.size : 0;
    const bool bare = !identity && !checked.def.supply && !checked.def.destroy;
    custom *const u =
        rill_collector_new(sizeof *u + checked.identity_size, bare ? &bare_ops : &ops);
    if (!u) return rill_collector_no_memory();
    checked.base = u->base;
    *u = checked;
    if (identity) memcpy(u->identity, identity, u->identity_size);
    return &u->base;
}

rill_collector *rill_collector_of(const rill_collector_def *def, const void *ctx) {
    return make(def, ctx, NULL);
}

rill_collector *rill_accumulating(const rill_accumulator *accumulator,
                                  const rill_combiner *combiner, const void *ctx,
                                  const void *identity) {
    const rill_collector_def def = {
        .struct_size = sizeof def, .accumulator = accumulator, .combiner = combiner};
    return make(&def, ctx, identity);
}
