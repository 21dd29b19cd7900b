/* FNV-1a. Saved parts and studies hold its values, so it cannot change. */
#ifndef RILL_TOOL_HASH_H
#define RILL_TOOL_HASH_H

#include <stddef.h>
#include <stdint.h>

#define CLI_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t cli_hash(uint64_t hash, const void *bytes, size_t n) {
    for (size_t i = 0; i < n; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

#endif
