/* Operations that emit any number of elements for each that they take: rill_map_multi, and
 * gatherers, which also keep a state.
 *
 *     RILL_MULTI_MAPPER(twice, double, double, x) { RILL_EMIT(x); RILL_EMIT(x); }
 *     RILL_INTEGRATOR(records, double, best, double, double, x) {
 *         return x > *best ? RILL_EMIT(*best = x) : true;
 *     }
 *
 * What they emit is numbered afresh, from position 0. */
#ifndef RILL_GATHER_H
#define RILL_GATHER_H

#include <rill/downstream.h>
#include <rill/gather_loops.h>
#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Emits for each in[i] in turn. */
typedef rill_status rill_multi_mapper_fn(const void *ctx, const void *in, size_t n,
                                         rill_downstream *to);
typedef struct rill_multi_mapper {
    RILL_KERNEL_FIELDS;
    rill_multi_mapper_fn *batch[RILL_ISA_COUNT];
} rill_multi_mapper;

/* Takes each in[i] in turn, and may change the state and emit. To refuse the rest of the stream it
 * sets *stop, which arrives false, and returns. */
typedef rill_status rill_integrator_fn(const void *ctx, void *state, const void *in, size_t n,
                                       rill_downstream *to, bool *stop);
typedef struct rill_integrator {
    RILL_KERNEL_FIELDS;
    rill_integrator_fn *batch[RILL_ISA_COUNT];
    rill_type state;
} rill_integrator;

/* May emit from the last state, whose type is `input`. */
typedef rill_status rill_finisher_fn(const void *ctx, void *state, rill_downstream *to);
typedef struct rill_finisher {
    RILL_KERNEL_FIELDS;
    rill_finisher_fn *batch[RILL_ISA_COUNT];
} rill_finisher;

/* Replaces each element by those that f emits for it, in order. Ahead of a limit or
 * take_while it runs on one thread, so that f may emit without end. */
RILL_API rill_stream *rill_map_multi(rill_stream *s, const rill_multi_mapper *f, const void *ctx);

/* A gatherer serves once, like a collector: the call that receives it owns it and frees it, on
 * success or failure. A call that makes one never returns null. If it fails, rill_gather marks the
 * stream with that failure. Descriptors are copied, and contexts are borrowed until the terminal
 * returns. */
typedef struct rill_gatherer rill_gatherer;

/* Drops a gatherer that no call has received. Harmless on null. */
RILL_API void rill_gatherer_free(rill_gatherer *g);

/* Replaces the elements by those that g emits. Unless it has a combiner, a gatherer sees them all
 * in order, on one thread at a time, while the stages around it may still run in parallel. */
RILL_API rill_stream *rill_gather(rill_stream *s, rill_gatherer *g);

/* The gatherer that feeds `second` with what `first` emits. It owns both. */
RILL_API rill_gatherer *rill_and_then(rill_gatherer *first, rill_gatherer *second);

/* A gatherer of the caller's own. The integrator's descriptor gives the element and state types.
 * rill may move a state by copying its bytes. Every function gets the context that was given to
 * rill_gatherer_of, and may be called from any worker. */
typedef struct rill_gatherer_def {
    size_t struct_size; /* sizeof(rill_gatherer_def) */
    /* Optional. Sets up a state, which arrives zeroed. If it fails, `destroy` is not called. */
    rill_status (*initialize)(const void *ctx, void *state);
    const rill_integrator *integrator;
    /* Optional. Lets a parallel stream give each leaf a state of its own, unless it is endless or
     * a later step may stop it, as a user's gatherer may. The leaves' output is then held and
     * joined in order, and their states are combined, leaving out all that lies to the right of a
     * leaf that stopped. */
    const rill_combiner *combiner;
    /* Optional. Runs once, after the last element or a stop, also for an empty stream. It need not
     * run once later stages want no more. */
    const rill_finisher *finisher;
    /* Optional. Called once for every state that was set up, on failure too. */
    void (*destroy)(const void *ctx, void *state);
} rill_gatherer_def;

/* Copies `def` and its descriptors, and borrows `ctx`. RILL_ERR_TYPE if they disagree on the state
 * or on what is emitted. */
RILL_API rill_gatherer *rill_gatherer_of(const rill_gatherer_def *def, const void *ctx);

/* The record that holds a window of n elements: typedef RILL_WINDOW(double, 3) triple;
 * Its padding, and the items past `count`, are zero. */
#define RILL_WINDOW(T, n) \
    struct {              \
        uint64_t count;   \
        T items[n];       \
    }

/* Cuts the stream into windows of n >= 1 elements, of which the last may be short. An empty stream
 * has no window. A window larger than RILL_MAX_RECORD_SIZE is RILL_ERR_LIMIT. */
RILL_API rill_gatherer *rill_window_fixed(size_t n);

/* The same for every run of n consecutive elements. A stream of 1 to n - 1 gives one short one. */
RILL_API rill_gatherer *rill_window_sliding(size_t n);

/* Adds the elements in order to a state that starts as a copy of *initial (zeroed if that is null),
 * and emits it once, also for an empty stream. An endless stream is RILL_ERR_ENDLESS. */
RILL_API rill_gatherer *rill_fold(const rill_accumulator *f, const void *ctx, const void *initial);

/* The same, but emits the state after each element. For an associative operator, rill_prefix_scan
 * does this in parallel. */
RILL_API rill_gatherer *rill_scan(const rill_accumulator *f, const void *ctx, const void *initial);

/* As rill_map, for slow functions: up to max calls (1 to RILL_MAX_THREADS) run at once, even in a
 * sequential stream. The order is kept, and a batch is held at a time. The threads are a team that
 * OpenMP grants, as for rill_threads(s, max), so inside a parallel region there are no more than
 * that region has, and inside a kernel of a stream that has forked there is one. */
RILL_API rill_gatherer *rill_map_concurrent(int max, const rill_mapper *f, const void *ctx);

RILL_END_DECLS

/* In the body of a multi-mapper, an integrator or a finisher: emits a value, and yields as
 * rill_downstream_advance. A body may emit without end if it returns when this is false. */
#define RILL_EMIT(...)                                                            \
    (*RILL_CAST_(__typeof__(rill_k_type), rill_slot_(rill_k_to)) = (__VA_ARGS__), \
     rill_emitted_(rill_k_to, sizeof(__typeof__(*rill_k_type))))

/* clang-format off */

/* The body emits Outs for In x. */
#define RILL_MULTI_MAPPER(name, In, Out, x) \
    RILL_MULTI_MAPPER_(name, In, Out, x, rill_no_context_, rill_k_none, 0)
#define RILL_MULTI_MAPPER_WITH(name, In, Out, x, Ctx, c) \
    RILL_MULTI_MAPPER_(name, In, Out, x, Ctx, c, 1)

/* The body takes In x, may change State *s and emit Outs, and returns false to stop. */
#define RILL_INTEGRATOR(name, State, s, In, Out, x) \
    RILL_INTEGRATOR_(name, State, s, In, Out, x, rill_no_context_, rill_k_none, 0)
#define RILL_INTEGRATOR_WITH(name, State, s, In, Out, x, Ctx, c) \
    RILL_INTEGRATOR_(name, State, s, In, Out, x, Ctx, c, 1)

/* The body emits Outs from State *s. */
#define RILL_FINISHER(name, State, s, Out) \
    RILL_FINISHER_(name, State, s, Out, rill_no_context_, rill_k_none, 0)
#define RILL_FINISHER_WITH(name, State, s, Out, Ctx, c) RILL_FINISHER_(name, State, s, Out, Ctx, c, 1)

/* clang-format on */

#endif
