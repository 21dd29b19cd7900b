#include "tests/hosts/meddle.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static uint64_t default_mode;
static atomic_bool meddled;
static atomic_int faults;

uint64_t present_mode(void) {
    uint64_t word = 0;
#ifdef __x86_64__
    word = _mm_getcsr() & ~0x3fU;
#elif defined __aarch64__
    __asm__ volatile("mrs %0, fpcr" : "=r"(word));
#endif
    return word << 32 | (uint64_t)fegetround() << 8 | (uint64_t)fegetexcept();
}

__attribute__((constructor)) static void note_default(void) {
    default_mode = present_mode();
}

void spoil_mode(void) {
    (void)fesetround(FE_UPWARD);
    (void)feenableexcept(FE_ALL_EXCEPT);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined __aarch64__
    __asm__ volatile("msr fpcr, %0" : : "r"(present_mode() >> 32 | 1 << 24));
#endif
}

void meddle(void) {
    meddled = true;
    faults += present_mode() != default_mode;
    spoil_mode();
}

int meddling_faults(void) {
    return atomic_exchange(&meddled, false) ? atomic_exchange(&faults, 0) : -1;
}
