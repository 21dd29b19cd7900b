#include "pipeline/kernel.h"

#include "base/sized.h"
#include "base/type.h"

/* The layout that every kind of descriptor starts with, and that three have in full. */
typedef struct descriptor {
    RILL_KERNEL_FIELDS;
    rill_any_fn *batch[RILL_ISA_COUNT];
    RILL_EXTRA_FIELDS_(rill_any_fn);
} descriptor;

_Static_assert(sizeof(descriptor) == sizeof(rill_mapper), "descriptors share one layout");

static bool extras_serve(const descriptor *d, rill_isa isa) {
#ifdef __x86_64__
    if (isa == RILL_ISA_PORTABLE) return false;
#else
    (void)isa;
#endif
    return d->struct_size >= sizeof *d && d->private_tag == RILL_EXTRAS_TAG_ &&
           memcmp(d->private_batch, d->batch, sizeof d->batch) == 0;
}

rill_status rill_kernel_adopt(rill_kernel *kernel, const void *given, const void *context,
                              rill_kernel_shape shape) {
    descriptor d;
    rill_status status =
        rill_adopt_known(&d, sizeof d, RILL_SIZE_THROUGH(descriptor, batch), given, "kernel");
    if (!status && d.struct_size % _Alignof(descriptor))
        status = rill_fail(RILL_ERR_ARGUMENT,
                           "the struct_size of the kernel is %zu, which no descriptor has",
                           d.struct_size);
    if (!status && (shape & RILL_TAKES)) status = rill_type_check(d.input);
    if (!status && (shape & RILL_MAKES)) status = rill_type_check(d.output);
    if (status) return status;

    const char *const name = d.name ? d.name : "the kernel";
    if (!d.batch[RILL_ISA_PORTABLE])
        return rill_fail(RILL_ERR_ARGUMENT, "%s has no portable batch function", name);
    if (d.context_size && !context)
        return rill_fail(RILL_ERR_ARGUMENT, "%s needs a context but got null", name);

    const rill_isa active = rill_active_isa();
    const bool extras = extras_serve(&d, active);
    uint32_t isa = active;
    while (!d.batch[isa]) isa--;
    *kernel = (rill_kernel){.batch = d.batch[isa],
                            .context = context,
                            .name = name,
                            .input = d.input,
                            .output = d.output,
                            .columns = extras ? d.private_columns : NULL,
                            .masked = extras ? d.private_masked : NULL};
    return RILL_OK;
}
