#include "pipeline/kernel.h"

#include "base/sized.h"
#include "base/type.h"

/* The layout that every kind of descriptor shares. */
typedef struct descriptor {
    RILL_KERNEL_FIELDS;
    rill_any_fn *batch[RILL_ISA_COUNT];
} descriptor;

_Static_assert(sizeof(descriptor) == sizeof(rill_mapper), "descriptors share one layout");

rill_status rill_kernel_adopt(rill_kernel *kernel, const void *given, const void *context,
                              rill_kernel_shape shape) {
    descriptor d;
    rill_status status =
        rill_adopt_known(&d, sizeof d, RILL_SIZE_THROUGH(descriptor, batch), given, "kernel");
    if (!status && (shape & RILL_TAKES)) status = rill_type_check(d.input);
    if (!status && (shape & RILL_MAKES)) status = rill_type_check(d.output);
    if (status) return status;

    const char *const name = d.name ? d.name : "the kernel";
    if (!d.batch[RILL_ISA_PORTABLE])
        return rill_fail(RILL_ERR_ARGUMENT, "%s has no portable batch function", name);
    if (d.context_size && !context)
        return rill_fail(RILL_ERR_ARGUMENT, "%s needs a context but got null", name);

    uint32_t isa = rill_active_isa();
    while (!d.batch[isa]) isa--;
    *kernel = (rill_kernel){d.batch[isa], context, name, d.input, d.output};
    return RILL_OK;
}
