#include "exec/materialize.h"

#include "containers/array.h"
#include "exec/drive.h"
#include "kernels/kernels.h"

#include <inttypes.h>
#include <string.h>

typedef struct keeper {
    rill_collector base;
    bool by_index; /* each index yields one element, and several workers may be at it */
    bool far;      /* the buffer is written past the caches */
    char *buffer;
    uint64_t capacity;
} keeper;

static keeper keeper_for(const rill_collector_ops *ops, const rill_segment *segment,
                         rill_type state) {
    return (keeper){.base = {.ops = ops,
                             .name = ops->name,
                             .input = rill_segment_type(segment),
                             .state = state,
                             .merging = RILL_MERGE_ANY_ORDER},
                    .by_index = segment->flags & RILL_FLAG_SUBSIZED};
}

/* With the present batch, if each index yields one element. */
static uint64_t left_in_run(const rill_worker *worker) {
    return worker->run_end - worker->origin - worker->delivered;
}

static rill_status build(const rill_collector *c, void *state, const rill_batch *batch,
                         rill_worker *worker) {
    return rill_node_builder_add(state, c->input, batch, worker,
                                 ((const keeper *)c)->by_index ? left_in_run(worker) : 0);
}

static rill_status merge_builders(const rill_collector *c, void *left, void *right) {
    (void)c;
    return rill_node_builder_merge(left, right);
}

static rill_status finish_node(const rill_collector *c, void *state, void *result) {
    return rill_node_builder_finish(state, c->input, result);
}

static void free_builder(const rill_collector *c, void *state) {
    (void)c;
    rill_node_builder_free(state);
}

rill_status rill_segment_to_node(rill_run *run, const rill_segment *segment, rill_node **out) {
    static const rill_collector_ops ops = {.name = "keeping the elements",
                                           .accumulate = build,
                                           .combine = merge_builders,
                                           .finish = finish_node,
                                           .destroy = free_builder};
    const keeper k = keeper_for(&ops, segment, RILL_TYPE(rill_node_builder));
    return rill_drive(run, segment, &k.base, out);
}

static void write_batch(const keeper *k, char *to, const rill_batch *batch, rill_worker *worker) {
    const size_t bytes = batch->count * k->base.input.size;
    const uintptr_t from = (uintptr_t)batch->data;
    if (k->far && (from + bytes <= (uintptr_t)to || (uintptr_t)to + bytes <= from))
        rill_kernels()->copy_far(to, batch->data, bytes, &worker->ahead);
    else
        memmove(to, batch->data, bytes);
    /* A run that is cut short is settled by the locked instruction with which its task ends. */
    if (k->far && batch->count == left_in_run(worker)) rill_kernels()->settle_far();
}

static bool is_in_place(const rill_segment *segment, const void *buffer) {
    const rill_source *const source = segment->source;
    return source->followed_count && source->followed[0].address == (uintptr_t)buffer;
}

/* The state counts elements. What does not fit is counted all the same. */
static rill_status write_out(const rill_collector *c, void *state, const rill_batch *batch,
                             rill_worker *worker) {
    const keeper *const k = (const keeper *)c;
    uint64_t *const count = state;
    const uint64_t at = k->by_index ? worker->origin + worker->delivered : *count;
    if (at + batch->count <= k->capacity)
        write_batch(k, k->buffer + at * c->input.size, batch, worker);
    *count += batch->count;
    return RILL_OK;
}

/* For a segment whose elements come in order, or have their places by index. */
static rill_status fill(rill_run *run, const rill_segment *segment, void *buffer, uint64_t capacity,
                        uint64_t *count) {
    static const rill_collector_ops ops = {.name = "copying the elements",
                                           .accumulate = write_out,
                                           .combine = rill_counts_combine,
                                           .finish = rill_state_is_result};
    keeper k = keeper_for(&ops, segment, RILL_TYPE(uint64_t));
    k.base.result = k.base.state;
    k.buffer = buffer;
    k.capacity = capacity;
    k.far = k.by_index && (segment->flags & RILL_FLAG_SIZED) &&
            segment->size >= RILL_FAR_BYTES / k.base.input.size && !is_in_place(segment, buffer);
    const rill_status status = rill_drive(run, segment, &k.base, count);
    if (k.far) rill_kernels()->settle_far();
    return status;
}

static bool fills_directly(const rill_run *run, const rill_segment *segment) {
    return run->team == 1 || segment->in_order || (segment->flags & RILL_FLAG_SUBSIZED);
}

/* Copies a node into one array, each piece by a worker of its own domain. */
static rill_status flatten(rill_run *run, rill_node *node, void *buffer) {
    rill_source *const source = rill_node_source(node);
    if (!source) return RILL_ERR_NO_MEMORY;
    rill_segment pieces = rill_segment_of(source);
    pieces.internal = true;
    uint64_t count;
    const rill_status status = fill(run, &pieces, buffer, node->count, &count);
    rill_source_free(source);
    return status;
}

rill_status rill_segment_to_array(rill_run *run, const rill_segment *segment, rill_array *out) {
    if (rill_segment_give_array(segment, out)) return RILL_OK;
    const bool direct = (segment->flags & RILL_FLAG_SIZED) && fills_directly(run, segment);
    rill_node *node = NULL;
    rill_array array = {0};
    uint64_t count = segment->size;
    rill_status status = direct ? RILL_OK : rill_segment_to_node(run, segment, &node);
    if (!status)
        status = rill_array_new(&array, direct ? count : rill_node_count(node),
                                rill_segment_type(segment));
    if (!status)
        status =
            direct ? fill(run, segment, array.data, count, &count) : flatten(run, node, array.data);
    rill_node_free(node);
    if (status)
        rill_array_free(&array);
    else
        *out = array;
    return status;
}

static rill_status check_room(uint64_t count, uint64_t capacity) {
    if (count <= capacity) return RILL_OK;
    return rill_fail(RILL_ERR_CAPACITY, "%" PRIu64 " elements do not fit in room for %" PRIu64,
                     count, capacity);
}

/* After a skip, one worker would write over what another has yet to read. */
static bool races_with_source(const rill_run *run, const rill_segment *segment,
                              const void *buffer) {
    return run->team > 1 && segment->first && is_in_place(segment, buffer);
}

rill_status rill_segment_copy(rill_run *run, const rill_segment *segment, void *buffer,
                              uint64_t capacity, uint64_t *count) {
    if ((segment->flags & RILL_FLAG_SIZED) && segment->size > capacity)
        return check_room(*count = segment->size, capacity);
    if (fills_directly(run, segment) && !races_with_source(run, segment, buffer)) {
        const rill_status status = fill(run, segment, buffer, capacity, count);
        return status ? status : check_room(*count, capacity);
    }
    rill_node *node = NULL;
    rill_status status = rill_segment_to_node(run, segment, &node);
    if (!status) status = check_room(*count = rill_node_count(node), capacity);
    if (!status) status = flatten(run, node, buffer);
    rill_node_free(node);
    return status;
}
