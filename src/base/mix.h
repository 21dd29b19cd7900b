#ifndef RILL_BASE_MIX_H
#define RILL_BASE_MIX_H

#include <stdint.h>

/* Adds a word to a digest. Digests of lists that differ in one word always differ. */
static inline uint64_t rill_mix(uint64_t digest, uint64_t word) {
    const uint64_t product = (digest ^ word) * 0x9e3779b97f4a7c15U;
    return product ^ product >> 32;
}

#endif
