/* The stream handle, its settings and its intermediate operations.
 *
 * Every call here returns its stream, so calls can nest. None runs anything: a terminal does. A
 * call that fails marks the stream, later calls do nothing, and the terminal returns that first
 * failure. Descriptors are copied. Contexts are borrowed until the terminal returns. */
#ifndef RILL_STREAM_H
#define RILL_STREAM_H

#include <rill/kernel.h>

RILL_BEGIN_DECLS

/* Keep a stream on the stack and use it from one thread at a time. It owns memory until a terminal
 * or rill_close consumes it, so it may be moved (returned or assigned) but not duplicated. After
 * that, and when zeroed, any use gives RILL_ERR_CONSUMED. */
typedef struct rill_stream {
    struct rill_pipeline *private_pipeline;
    uintptr_t private_state;
} rill_stream;

/* Drops a stream without running it. Harmless on a consumed stream and on null. */
RILL_API void rill_close(rill_stream *s);

/* The stream's first failure so far, with its message in rill_last_error(). Consumes nothing. */
RILL_API rill_status rill_stream_status(const rill_stream *s);

/* Marks the stream with a failure of the caller's own, unless it has one or `status` is RILL_OK.
 * The message is the calling thread's: rill_stream_fail(&s, rill_fail(RILL_ERR_IO, "no mesh")). */
RILL_API rill_stream *rill_stream_fail(rill_stream *s, rill_status status);

/* The type of the elements that the stream now holds; of size 0 if it has failed or is consumed. */
RILL_API rill_type rill_stream_type(const rill_stream *s);

/* Stores the number of elements and returns true, if that is known without running the stream. */
RILL_API bool rill_stream_size(const rill_stream *s, uint64_t *out);

/* The last call of rill_sequential, rill_parallel, rill_threads or rill_team governs the whole
 * pipeline, and sequential is the default. A parallel stream calls its kernels from several threads
 * at once. It uses the team that OpenMP grants: OMP_NUM_THREADS threads under rill_parallel, and at
 * most n >= 1 under rill_threads. The team is smaller if a limit on memory leaves no room for its
 * stacks. As for any OpenMP loop, the runtime ends the process if it is refused a thread for
 * another reason, such as `ulimit -u`, or the few bytes of a task. */
RILL_API rill_stream *rill_sequential(rill_stream *s);
RILL_API rill_stream *rill_parallel(rill_stream *s);
RILL_API rill_stream *rill_threads(rill_stream *s, int n);

/* Replaces an `omp for reduction` inside a parallel region. Every thread of the team makes an equal
 * stream and calls the same terminal. They share the work, and each gets the status, the message
 * and the result, with the bits of the sequential stream. Outside a region it is rill_sequential.
 *
 * - The terminal is a barrier, also for a stream that has failed or is consumed. So all threads
 *   must reach it, and it may not stand in a `single`, a `critical` or a task. As with `omp for`,
 *   work may start before the others arrive. The failure is that of the lowest thread or element.
 * - The places for the result are either each thread's own, or the same on all and then written
 *   once. A place that only some threads share is a data race. rill_copy_into takes the same buffer
 *   on all. Each thread's close handlers run.
 * - Any thread may run the kernels with any thread's context, so those must be equal and fit for a
 *   parallel stream. Only thread 0's stream is pulled, reports progress or runs a step in order.
 * - Threads that differ in their arrays, ranges, boxes, kernels, kinds of step or terminals get
 *   RILL_ERR_ARGUMENT. rill does not compare contexts, files, seeds, filters' bounds or the like.
 * - In a region, rill_count_dropped is RILL_ERR_ARGUMENT on all threads, and so is a result that
 *   owns memory: an array, node, iterator, spliterator, partial, histogram, ranking, list, string,
 *   groups, or one of the caller's own with a `release`, or with a `destroy` and no `finish`. Any
 *   other is copied byte by byte, so a pointer in it is the same on every thread.
 * - A zip or a concatenation is a team's if either part is. Kernels and MPI calls refuse one. */
RILL_API rill_stream *rill_team(rill_stream *s);

/* False for a stream that has failed or is consumed. */
RILL_API bool rill_is_parallel(const rill_stream *s);

/* rill_threads takes a greater n for this one. */
#define RILL_MAX_THREADS 4096

/* Gives every leaf n >= 1 elements, and makes a parallel stream fork without timing its first
 * elements. The bits of an inexact reduce or collect depend on n, though not on the threads. */
RILL_API rill_stream *rill_grain(rill_stream *s, uint64_t n);

/* Reports how much of the source has been read, about ten times a second and never in a run's
 * first tenth of a second. Calls come from any worker, one at a time. `total` is 0 if unknown. The
 * last call governs, and a null `report` means none. */
typedef void rill_progress_fn(void *ctx, uint64_t done, uint64_t total);
RILL_API rill_stream *rill_on_progress(rill_stream *s, rill_progress_fn *report, void *ctx);

/* Calls handler(ctx) once, when the stream is consumed, whether or not it failed. Handlers run in
 * the order of these calls. If the stream cannot keep one, it is called before this returns. */
RILL_API rill_stream *rill_on_close(rill_stream *s, void (*handler)(void *ctx), void *ctx);

/* Describes, a line a stage, how the stream would run into a terminal that takes all its elements
 * in order: what is fused, dropped or sliced, where the barriers are, and the flags. A last line
 * may say how far leaves cap a parallel stream's speed-up. It runs and consumes nothing. The text
 * is for people, may change, and is released with free(). */
RILL_API rill_status rill_explain(const rill_stream *s, char **text);

/* The most steps in one stream. */
#define RILL_MAX_STAGES 1000000

/* Of concatenations that have stages between them, and of emitting stages that each overflow. */
#define RILL_MAX_NESTING 100

/* Keeps the elements that satisfy p. Later stages never see the others. */
RILL_API rill_stream *rill_filter(rill_stream *s, const rill_predicate *p, const void *ctx);

/* Replaces each element by f's result. */
RILL_API rill_stream *rill_map(rill_stream *s, const rill_mapper *f, const void *ctx);

/* Drops the NaNs of a numeric stream. An integer stream is left as it is. */
RILL_API rill_stream *rill_drop_nan(rill_stream *s);

/* Drops the NaNs and infinities of a numeric stream. An integer stream is left as it is. */
RILL_API rill_stream *rill_keep_finite(rill_stream *s);

/* Keeps the numbers x with low <= x <= high, and so no NaN. Whatever the stream's type, neither x
 * nor a bound is rounded for the comparison, and -0.0 equals 0.0. A bound may be infinite, but NaN
 * is RILL_ERR_ARGUMENT. If low > high, nothing is kept. */
RILL_API rill_stream *rill_keep_range(rill_stream *s, double low, double high);
RILL_API rill_stream *rill_keep_range_i64(rill_stream *s, int64_t low, int64_t high);
RILL_API rill_stream *rill_keep_range_u64(rill_stream *s, uint64_t low, uint64_t high);

/* Drops the numbers that equal `fill`, which marks missing data. For floats it is first rounded to
 * the stream's type, as it was when stored, and NaN drops every NaN. A fill that an integer type
 * cannot hold, or that overflows a float, drops nothing. */
RILL_API rill_stream *rill_drop_fill(rill_stream *s, double fill);
RILL_API rill_stream *rill_drop_fill_i64(rill_stream *s, int64_t fill);
RILL_API rill_stream *rill_drop_fill_u64(rill_stream *s, uint64_t fill);

/* Makes the step just before it count the elements that it drops. That must be rill_filter or one
 * of the drop and keep steps above, and may be counted once. Otherwise this is RILL_ERR_ARGUMENT,
 * or on an integer stream, where those steps may leave no trace, a count of 0. *out is zeroed now,
 * borrowed, and complete when the stream is consumed. It costs no order and no parallelism. Under a
 * short circuit it covers whichever elements the step saw. */
RILL_API rill_stream *rill_count_dropped(rill_stream *s, uint64_t *out);

/* Hands each element to f as it passes. It runs under every terminal, rill_count too. */
RILL_API rill_stream *rill_peek(rill_stream *s, const rill_consumer *f, const void *ctx);

/* Drops the first n elements, or keeps only those. Where the size is known they slice the source,
 * and maps before them do not run on what is left out. */
RILL_API rill_stream *rill_skip(rill_stream *s, uint64_t n);
RILL_API rill_stream *rill_limit(rill_stream *s, uint64_t n);

/* Keeps, or drops, the elements before the first that fails p. As with every short circuit, p and
 * earlier stages may see some elements past that one: about as many as came before it, at most. */
RILL_API rill_stream *rill_take_while(rill_stream *s, const rill_predicate *p, const void *ctx);
RILL_API rill_stream *rill_drop_while(rill_stream *s, const rill_predicate *p, const void *ctx);

/* Says that the order does not matter, which lets later stages run lazily, without a barrier. */
RILL_API rill_stream *rill_unordered(rill_stream *s);

RILL_END_DECLS

#endif
