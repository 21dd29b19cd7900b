/* For programs that call a kernel's loops directly, and so need no library. They print each fault.
 */
#ifndef RILL_TESTS_ALONE_H
#define RILL_TESTS_ALONE_H

#include <rill.h>
#include <stdio.h>
#include <string.h>

static int faults;

static void expect(bool ok, const char *what, const char *name) {
    if (ok) return;
    printf("%s: %s\n", name, what);
    faults++;
}

rill_status rill_fail(rill_status status, const char *format, ...) {
    (void)format;
    return status;
}

static bool runs_here(int isa RILL_UNUSED_) {
#ifdef __x86_64__
    if (isa == RILL_ISA_AVX2) return __builtin_cpu_supports("avx2");
    if (isa == RILL_ISA_AVX512) return __builtin_cpu_supports("avx512vl");
#endif
    return true;
}

#define EACH_FORM(kernel, isa)                     \
    for (int isa = 0; isa < RILL_ISA_COUNT; isa++) \
        if ((kernel)->batch[isa] && runs_here(isa))

#endif
