/* Portable bytes for saved states; docs/part-format.md describes them. Both sides keep their first
 * failure and do nothing after it, so callers check once. A failed decoder yields zeros. */
#ifndef RILL_SAVED_CODEC_H
#define RILL_SAVED_CODEC_H

#include "base/type.h"
#include "kernels/compact.h"
#include "kernels/wide.h"

/* Takes an encoder's bytes at each pause where it has `piece` or more, which is at least 1. */
typedef struct rill_outlet {
    rill_status (*take)(struct rill_outlet *self, const uint8_t *bytes, size_t size);
    size_t piece;
} rill_outlet;

/* Gives a decoder, one a call, the stretches that an outlet took, and then empty ones. */
typedef struct rill_inlet {
    rill_status (*give)(struct rill_inlet *self, const uint8_t **bytes, size_t *size);
} rill_inlet;

/* It starts zeroed. Free `bytes` afterwards, unless it was given them. */
typedef struct rill_encoder {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    rill_status status;
    bool fixed; /* it cannot grow, and past its capacity is RILL_ERR_CAPACITY, with no message */
    rill_outlet *outlet; /* optional */
} rill_encoder;

typedef struct rill_decoder {
    const uint8_t *next;
    size_t left;
    rill_status status;
    rill_inlet *inlet; /* optional */
} rill_decoder;

/* A large state pauses between blocks, at the same places in `save` and `load`, so that it can pass
 * through little memory. Pauses add no bytes, and end the life of pointers into the bytes. One of
 * `many` states must not pause, since rill_get_count sees only as far as the next pause. */
void rill_put_pause(rill_encoder *e);
void rill_get_pause(rill_decoder *d);

/* Room for n more bytes, or null. */
uint8_t *rill_put_room(rill_encoder *e, size_t n);

void rill_put_u64(rill_encoder *e, uint64_t value);
void rill_put_i128(rill_encoder *e, rill_int128 value);
void rill_put_text(rill_encoder *e, const char *text);
void rill_put_elements(rill_encoder *e, const void *elements, size_t n, rill_type type);
void rill_put_wide(rill_encoder *e, const rill_wide *sum);
void rill_put_compact(rill_encoder *e, const rill_compact *sum,
                      size_t components); /* as a wide sum */

/* The next n bytes, or null. */
const uint8_t *rill_get_bytes(rill_decoder *d, uint64_t n);

uint64_t rill_get_u64(rill_decoder *d);
double rill_get_f64(rill_decoder *d);
void rill_get_elements(rill_decoder *d, void *elements, size_t n, rill_type type);

/* A number of items that each take at least `item_bytes` >= 1 of what is left. */
uint64_t rill_get_count(rill_decoder *d, size_t item_bytes);

/* Text without a NUL, inside the decoder's bytes and not terminated. Null after a failure. */
const char *rill_get_text(rill_decoder *d, size_t *length);

/* These add what was saved, and fail if that overflows. */
void rill_get_add_count(rill_decoder *d, uint64_t *count);
void rill_get_add_i128(rill_decoder *d, rill_int128 *sum);
void rill_get_add_wide(rill_decoder *d, rill_wide *sum);

/* The same for compact sums, in the default floating-point environment. */
void rill_get_add_compact(rill_decoder *d, rill_compact *sum);
void rill_get_add_products(rill_decoder *d, rill_compact sum[RILL_PRODUCT_COMPONENTS]);

/* Unless `ok`, fails with RILL_ERR_FORMAT and the cause. Returns whether the decoder is sound. */
bool rill_decoder_require(rill_decoder *d, bool ok, const char *cause);

#endif
