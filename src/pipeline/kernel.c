#include "pipeline/kernel.h"

#include "base/arith.h"
#include "base/type.h"

#include <string.h>

/* The layout that every kind of descriptor shares. */
typedef struct descriptor {
    RILL_KERNEL_FIELDS;
    rill_any_fn *batch[RILL_ISA_COUNT];
} descriptor;

_Static_assert(sizeof(descriptor) == sizeof(rill_mapper), "descriptors share one layout");

/* No struct of rill's will grow this large, so such a size was never filled in. */
enum { LARGEST_STRUCT = 4096 };

rill_status rill_adopt_struct(void *copy, size_t size, size_t first_size, const void *given,
                              const char *what) {
    size_t given_size;
    memset(copy, 0, size);
    if (!given) return rill_fail(RILL_ERR_ARGUMENT, "the %s is null", what);
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < first_size || given_size > LARGEST_STRUCT)
        return rill_fail(RILL_ERR_ARGUMENT, "the struct_size of the %s is %zu, not %zu", what,
                         given_size, size);
    memcpy(copy, given, rill_least(size, given_size));
    return RILL_OK;
}

rill_status rill_kernel_adopt(rill_kernel *kernel, const void *given, const void *context,
                              rill_kernel_shape shape) {
    descriptor d;
    rill_status status = rill_adopt_struct(&d, sizeof d, sizeof d, given, "kernel");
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
