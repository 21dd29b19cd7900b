#include "io/hdf5/filters.h"

#include "base/arith.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { CHECKSUM = 4 };

static inline void weave(const uint8_t *restrict a, const uint8_t *restrict b, size_t n,
                         size_t size, uint8_t *restrict to) {
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        memcpy(to + 2 * i * size, a + i * size, size);
        memcpy(to + (2 * i + 1) * size, b + i * size, size);
    }
}

/* Joins 2, 4 or 8 planes of bytes in rounds that each weave pairs, as vector instructions do. */
enum { BLOCK = 256 };

static inline void weave_block(const uint8_t *from, size_t plane, size_t width, uint8_t *to) {
    _Alignas(64) uint8_t twos[4][2 * BLOCK];
    _Alignas(64) uint8_t fours[2][4 * BLOCK];
    for (size_t k = 0; k < width / 2; k++)
        weave(from + 2 * k * plane, from + (2 * k + 1) * plane, BLOCK, 1, width > 2 ? twos[k] : to);
    for (size_t k = 0; k < width / 4; k++)
        weave(twos[2 * k], twos[2 * k + 1], BLOCK, 2, width > 4 ? fours[k] : to);
    if (width == 8) weave(fours[0], fours[1], BLOCK, 4, to);
}

static void unshuffle(const uint8_t *from, size_t bytes, size_t width, uint8_t *to) {
    const size_t n = bytes / width;
    size_t done = 0;
    if (width == 2 || width == 4 || width == 8)
        for (; n - done >= BLOCK; done += BLOCK)
            weave_block(from + done, n, width, to + done * width);
    for (; done < n; done += BLOCK)
        for (size_t k = 0, end = rill_least(n, done + BLOCK); k < width; k++)
            for (size_t i = done; i < end; i++) to[i * width + k] = from[k * n + i];
    memcpy(to + n * width, from + n * width, bytes - n * width);
}

/* The residue modulo 65535, where only 0 gives 0. */
static uint64_t fold(uint64_t sum) {
    return sum ? (sum - 1) % UINT16_MAX + 1 : 0;
}

/* Over big-endian words, in blocks whose sums fit in 32 bits. */
static uint32_t fletcher32(const uint8_t *data, size_t bytes) {
    uint64_t low = 0;
    uint64_t high = 0;
    for (size_t left = bytes / 2; left;) {
        const size_t n = rill_least(left, 256);
        uint32_t sum = 0;
        uint32_t weighted = 0;
#pragma omp simd reduction(+ : sum, weighted)
        for (size_t i = 0; i < n; i++) {
            const uint16_t word = (uint16_t)(data[2 * i] << 8 | data[2 * i + 1]);
            sum += word;
            weighted += (uint32_t)word * (uint16_t)((uint32_t)n - (uint32_t)i);
        }
        high = fold(high + n * low + weighted);
        low = fold(low + sum);
        data += 2 * n;
        left -= n;
    }
    if (bytes % 2) {
        low = fold(low + ((uint64_t)*data << 8));
        high = fold(high + low);
    }
    return (uint32_t)(high << 16 | low);
}

/* libhdf5 before 1.6.3 swapped the bytes of each half. */
static rill_status strip_checksum(const uint8_t *data, size_t *bytes) {
    if (*bytes >= CHECKSUM) {
        *bytes -= CHECKSUM;
        const uint32_t sum = fletcher32(data, *bytes);
        const uint64_t stored = rill_h5_number(data + *bytes, CHECKSUM);
        if (stored == sum || stored == ((sum & 0xff00ffU) << 8 | (sum >> 8 & 0xff00ffU)))
            return RILL_OK;
    }
    return rill_fail(RILL_ERR_IO, "fails its checksum");
}

static rill_status inflate(rill_h5_expander *d, const uint8_t *from, size_t *bytes, uint8_t *to,
                           size_t size) {
    if (!d->inflater && !(d->inflater = libdeflate_alloc_decompressor()))
        return rill_h5_no_memory();
    size_t used = 0;
    if (libdeflate_zlib_decompress_ex(d->inflater, from, *bytes, to, size, &used, bytes) ==
        LIBDEFLATE_SUCCESS)
        return RILL_OK;
    return rill_fail(RILL_ERR_IO, "cannot be inflated");
}

rill_status rill_h5_expand(rill_h5_expander *expander, const rill_h5_filters *filters,
                           uint32_t skipped, size_t stored, size_t size, uint8_t **chunk) {
    size_t side = 0;
    size_t bytes = stored;
    uint8_t *data = expander->buffer[side].data;
    for (uint32_t i = filters->count; i--;) {
        const uint8_t filter = filters->filter[i];
        if (skipped >> i & 1 || (filter == RILL_H5_SHUFFLE && filters->width == 1)) continue;
        rill_status status = RILL_OK;
        if (filter == RILL_H5_FLETCHER32) {
            if ((status = strip_checksum(data, &bytes))) return status;
            continue;
        }
        const size_t room = filter == RILL_H5_SHUFFLE ? bytes : size + (i ? CHECKSUM : 0);
        const bool in_place = *chunk && !i && room == size;
        rill_h5_buffer *const next = &expander->buffer[side ^= 1];
        if (!in_place && (status = rill_h5_reserve(next, room))) return status;
        uint8_t *const to = in_place ? *chunk : next->data;
        if (filter == RILL_H5_SHUFFLE)
            unshuffle(data, bytes, filters->width, to);
        else if ((status = inflate(expander, data, &bytes, to, room)))
            return status;
        data = to;
    }
    *chunk = data;
    return bytes == size ? RILL_OK
                         : rill_fail(RILL_ERR_IO, "has %zu bytes instead of %zu", bytes, size);
}

void rill_h5_expander_free(rill_h5_expander *expander) {
    free(expander->buffer[0].data);
    free(expander->buffer[1].data);
    libdeflate_free_decompressor(expander->inflater);
}
