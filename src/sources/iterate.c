/* Each element is made from the one before, and only when it is asked for. */
#include "base/error.h"
#include "base/memory.h"
#include "base/type.h"
#include "pipeline/kernel.h"
#include "sources/buffered.h"

#include <rill/generate.h>

#include <string.h>

typedef struct iterate {
    rill_source base;
    rill_kernel step;
    rill_kernel condition; /* zeroed if there is none */
    void *current;         /* the latest element, or the seed before there is one */
} iterate;

/* Writes the n >= 1 elements from `index` on. */
static rill_status make(const iterate *it, uint64_t index, size_t n, char *out) {
    const size_t seeds = index == 0;
    const size_t size = it->base.type.size;
    if (seeds) memcpy(out, it->current, size);
    if (n == seeds) return RILL_OK;
    return ((rill_step_fn *)it->step.batch)(it->step.context, it->current, n - seeds,
                                            out + seeds * size);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const uint64_t first = reader->next;
    char *const out = rill_buffered_yield(reader, most, batch);
    const rill_status status = make((const iterate *)reader->source, first, most, out);
    return rill_mended(status) ? rill_fail_within(status, "iterate") : RILL_OK;
}

static rill_status advance_while(rill_reader *reader, size_t most, rill_batch *batch) {
    const iterate *const it = (const iterate *)reader->source;
    rill_predicate_fn *const holds = (rill_predicate_fn *)it->condition.batch;
    char *out = ((rill_buffered_reader *)reader)->buffer;
    size_t count = 0;
    for (; count < most; count++, out += it->base.type.size) {
        uint8_t keep = 0;
        rill_status status = make(it, reader->next + count, 1, out);
        if (!status) status = holds(it->condition.context, out, 1, &keep);
        if (status) return rill_fail_within(rill_mended(status), "iterate_while");
        if (!keep) break;
    }
    rill_fpenv_mend();
    reader->exhausted = count < most;
    (void)rill_buffered_yield(reader, count, batch);
    return RILL_OK;
}

static void destroy(rill_source *source) {
    free(((iterate *)source)->current);
}

static const rill_source_ops endless_ops = {.name = "iterate",
                                            .reader_size = sizeof(rill_buffered_reader),
                                            .open = rill_buffered_open,
                                            .advance = advance,
                                            .destroy = destroy};

static const rill_source_ops while_ops = {.name = "iterate_while",
                                          .reader_size = sizeof(rill_buffered_reader),
                                          .open = rill_buffered_open,
                                          .advance = advance_while,
                                          .destroy = destroy};

static rill_status adopt_step(rill_kernel *kernel, const rill_step *step, const void *ctx,
                              const void *seed) {
    const rill_status status = rill_kernel_adopt(kernel, step, ctx, RILL_TAKES_AND_MAKES);
    if (status) return status;
    if (!seed) return rill_fail(RILL_ERR_ARGUMENT, "the seed is null");
    return rill_type_expect(kernel->name, kernel->input, kernel->output);
}

static rill_stream iterating(const void *seed, rill_kernel step, rill_kernel condition) {
    const rill_type type = step.output;
    iterate *const it =
        rill_source_new(sizeof *it, condition.batch ? &while_ops : &endless_ops, type,
                        RILL_FLAG_ORDERED | (condition.batch ? 0 : RILL_FLAG_ENDLESS), 0);
    if (it) it->current = rill_malloc_aligned(1, type.size, type.align);
    if (!it || !it->current) {
        rill_source_free((rill_source *)it);
        return rill_stream_from(NULL);
    }
    memcpy(it->current, seed, type.size);
    it->step = step;
    it->condition = condition;
    it->base.signature = rill_kernel_signature(&step);
    return rill_stream_from(&it->base);
}

rill_stream rill_iterate(const void *seed, const rill_step *step, const void *ctx) {
    rill_kernel kernel;
    const rill_status status = adopt_step(&kernel, step, ctx, seed);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", endless_ops.name));
    return iterating(seed, kernel, (rill_kernel){0});
}

rill_stream rill_iterate_while(const void *seed, const rill_predicate *p, const rill_step *step,
                               const void *ctx) {
    rill_kernel kernel;
    rill_kernel condition;
    rill_status status = adopt_step(&kernel, step, ctx, seed);
    if (!status) status = rill_kernel_adopt(&condition, p, ctx, RILL_TAKES);
    if (!status) status = rill_type_expect(condition.name, condition.input, kernel.output);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", while_ops.name));
    return iterating(seed, kernel, condition);
}
