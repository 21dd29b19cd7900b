/* A caller's kernel as rill keeps it: the descriptor's facts, one batch function and a context. */
#ifndef RILL_PIPELINE_KERNEL_H
#define RILL_PIPELINE_KERNEL_H

#include "base/fpenv.h"

#include <rill/kernel.h>

typedef void rill_any_fn(void);

typedef struct rill_kernel {
    rill_any_fn *batch; /* of the type that its descriptor declares */
    const void *context;
    const char *name;
    rill_type input;
    rill_type output;
    /* The extra loops of <rill/kernel_loops.h>. Either may be null. */
    rill_any_fn *columns; /* of the same type as `batch` */
    rill_masked_fn_ *masked;
} rill_kernel;

/* Calls a kernel's batch function, of type `Fn`, with its context and these arguments. */
#define RILL_CALL(Fn, kernel, ...) \
    rill_mended(((Fn *)(kernel)->batch)((kernel)->context, __VA_ARGS__))

/* Which of a descriptor's two types mean something. */
typedef enum rill_kernel_shape {
    RILL_TAKES = 1,
    RILL_MAKES = 2,
    RILL_TAKES_AND_MAKES = 3
} rill_kernel_shape;

/* Checks a descriptor of any kind, and copies it with the form for the active instruction set. */
rill_status rill_kernel_adopt(rill_kernel *kernel, const void *given, const void *context,
                              rill_kernel_shape shape);

/* The sum of these over a pipeline lets the scheduler recognise work that it has timed before. */
static inline uintptr_t rill_kernel_signature(const rill_kernel *kernel) {
    return (uintptr_t)kernel->batch;
}

#endif
