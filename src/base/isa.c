#include "base/isa.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char *const names[RILL_ISA_COUNT] = {"portable", "avx2", "avx512"};
static pthread_once_t once = PTHREAD_ONCE_INIT;
static char unknown_name[64];

_Atomic int32_t rill_chosen_isa = -1;

rill_isa rill_best_isa(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return RILL_ISA_PORTABLE;
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512cd");
    return wide ? RILL_ISA_AVX512 : RILL_ISA_AVX2;
#else
    return RILL_ISA_PORTABLE;
#endif
}

static void cap(rill_isa limit) {
    const rill_isa best = rill_best_isa();
    rill_chosen_isa = (int32_t)(limit < best ? limit : best);
}

static void choose(void) {
    const char *const wanted = getenv("RILL_ISA");
    uint32_t isa = 0;
    while (isa < RILL_ISA_COUNT && (!wanted || strcasecmp(wanted, names[isa]) != 0)) isa++;
    if (wanted && isa == RILL_ISA_COUNT)
        (void)snprintf(unknown_name, sizeof unknown_name, "%s", wanted);
    cap((rill_isa)isa);
}

rill_isa rill_active_isa(void) {
    (void)pthread_once(&once, choose);
    return (rill_isa)rill_chosen_isa;
}

rill_status rill_isa_check(void) {
    (void)pthread_once(&once, choose);
    if (!unknown_name[0]) return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT, "RILL_ISA is \"%s\", not portable, avx2 or avx512",
                     unknown_name);
}

void rill_isa_force(rill_isa isa) {
    (void)pthread_once(&once, choose);
    cap(isa);
}

const char *rill_isa_name(rill_isa isa) {
    return (size_t)isa < RILL_ISA_COUNT ? names[isa] : "unknown";
}
