#include "saved/codec.h"

#include "base/memory.h"

#include <endian.h>
#include <string.h>

static rill_status grow(rill_encoder *e, size_t n) {
    enum { FIRST_CAPACITY = 256 };
    if (e->fixed) return RILL_ERR_CAPACITY;
    const size_t needed = rill_most(rill_add_saturating(e->size, n), FIRST_CAPACITY);
    return rill_reserve(&e->bytes, &e->capacity, needed, 1) ? RILL_OK : RILL_ERR_NO_MEMORY;
}

uint8_t *rill_put_room(rill_encoder *e, size_t n) {
    if (!e->status && (!e->bytes || n > e->capacity - e->size)) e->status = grow(e, n);
    if (e->status) return NULL;
    e->size += n;
    return e->bytes + e->size - n;
}

void rill_put_pause(rill_encoder *e) {
    if (!e->outlet || e->status || e->size < e->outlet->piece) return;
    e->status = e->outlet->take(e->outlet, e->bytes, e->size);
    e->size = 0;
}

void rill_get_pause(rill_decoder *d) {
    if (d->inlet && !d->status && !d->left)
        d->status = d->inlet->give(d->inlet, &d->next, &d->left);
}

/* Between this machine's byte order and little-endian, either way. */
static void copy_ordered(uint8_t *to, const uint8_t *from, size_t n, rill_type type) {
    if (!n) return;
    if (BYTE_ORDER == LITTLE_ENDIAN || type.kind == RILL_RECORD) {
        memcpy(to, from, n * type.size);
        return;
    }
    for (size_t i = 0; i < n * type.size; i++) to[i] = from[i ^ (type.size - 1)];
}

void rill_put_elements(rill_encoder *e, const void *elements, size_t n, rill_type type) {
    uint8_t *const room = rill_put_room(e, n * type.size);
    if (room) copy_ordered(room, elements, n, type);
}

void rill_put_u64(rill_encoder *e, uint64_t value) {
    rill_put_elements(e, &value, 1, RILL_TYPE(uint64_t));
}

void rill_put_i128(rill_encoder *e, rill_int128 value) {
    rill_put_u64(e, (uint64_t)value);
    rill_put_u64(e, (uint64_t)(value >> 64));
}

void rill_put_text(rill_encoder *e, const char *text) {
    rill_put_u64(e, strlen(text));
    rill_put_elements(e, text, strlen(text), RILL_TYPE(char));
}

bool rill_decoder_require(rill_decoder *d, bool ok, const char *cause) {
    if (!ok && !d->status) d->status = rill_fail(RILL_ERR_FORMAT, "%s", cause);
    return ok && !d->status;
}

const uint8_t *rill_get_bytes(rill_decoder *d, uint64_t n) {
    if (!rill_decoder_require(d, n <= d->left, "is damaged: its state ends too soon")) return NULL;
    d->next += n;
    d->left -= n;
    return d->next - n;
}

void rill_get_elements(rill_decoder *d, void *elements, size_t n, rill_type type) {
    const uint8_t *const bytes = rill_get_bytes(d, rill_mul_saturating(n, type.size));
    if (bytes)
        copy_ordered(elements, bytes, n, type);
    else if (n)
        memset(elements, 0, n * type.size);
}

uint64_t rill_get_u64(rill_decoder *d) {
    uint64_t value = 0;
    rill_get_elements(d, &value, 1, RILL_TYPE(uint64_t));
    return value;
}

double rill_get_f64(rill_decoder *d) {
    double value = 0;
    rill_get_elements(d, &value, 1, RILL_TYPE(double));
    return value;
}

static rill_int128 get_i128(rill_decoder *d) {
    const uint64_t low = rill_get_u64(d);
    return (rill_int128)((rill_uint128)rill_get_u64(d) << 64 | low);
}

uint64_t rill_get_count(rill_decoder *d, size_t item_bytes) {
    const uint64_t count = rill_get_u64(d);
    return rill_decoder_require(d, count <= d->left / item_bytes,
                                "is damaged: it counts more than it holds")
               ? count
               : 0;
}

const char *rill_get_text(rill_decoder *d, size_t *length) {
    *length = rill_get_count(d, 1);
    const uint8_t *const text = rill_get_bytes(d, *length);
    return text && rill_decoder_require(d, !memchr(text, 0, *length),
                                        "is damaged: a text holds a NUL")
               ? (const char *)text
               : NULL;
}

void rill_get_add_count(rill_decoder *d, uint64_t *count) {
    const uint64_t total = rill_add_saturating(*count, rill_get_u64(d));
    if (rill_decoder_require(d, total <= INT64_MAX, "is damaged: a count reaches 2^63"))
        *count = total;
}

void rill_get_add_i128(rill_decoder *d, rill_int128 *sum) {
    rill_int128 total;
    const bool overflow = __builtin_add_overflow(*sum, get_i128(d), &total);
    if (rill_decoder_require(d, !overflow, "is damaged: a sum passes 128 bits")) *sum = total;
}
