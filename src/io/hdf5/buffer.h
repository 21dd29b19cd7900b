/* Memory that serves again and again, and reads into it. No lock is needed. */
#ifndef RILL_IO_HDF5_BUFFER_H
#define RILL_IO_HDF5_BUFFER_H

#include <rill/status.h>

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. The owner frees `data`. */
typedef struct rill_h5_buffer {
    uint8_t *data;
    size_t room;
} rill_h5_buffer;

static inline rill_status rill_h5_no_memory(void) {
    (void)rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    return RILL_ERR_NO_MEMORY;
}

/* May lose the contents. */
rill_status rill_h5_reserve(rill_h5_buffer *buffer, size_t bytes);

rill_status rill_h5_read_bytes(int fd, uint64_t offset, size_t bytes, uint8_t *to);

/* A little-endian number of up to 8 bytes. */
static inline uint64_t rill_h5_number(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

#endif
