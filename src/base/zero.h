#ifndef RILL_BASE_ZERO_H
#define RILL_BASE_ZERO_H

#include <string.h>

/* Zeroes a struct of a few hundred bytes. Where gcc sees such a size it emits `rep stos`, which is
 * several times as slow as the C library's vectors. */
static inline void rill_zero(void *object, size_t size) {
    __asm__("" : "+r"(size));
    memset(object, 0, size);
}

#endif
