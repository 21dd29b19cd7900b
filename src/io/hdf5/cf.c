#include "io/hdf5/cf.h"

#include <math.h>
#include <string.h>

static bool is_float(rill_kind kind) {
    return kind == RILL_F32 || kind == RILL_F64;
}

/* An attribute of `count` numbers, or of any number if that is 0. Any other counts as absent. */
static rill_h5_numbers numbers(rill_cf *cf, hid_t data, const char *name, size_t count) {
    rill_h5_numbers n = rill_h5_numbers_of(data, name);
    if (count && n.count != count) n.count = 0;
    if (n.exists && !n.count) cf->applied |= RILL_CF_UNUSABLE;
    return n;
}

/* An attribute's value as the dataset would hold it. */
static long double as_stored(const rill_cf *cf, long double x) {
    if (cf->stored == RILL_F32) return isinf((float)x) ? x : (float)x;
    if (!(cf->applied & RILL_CF_UNSIGNED)) return x;
    const long double wrap = ldexpl(1, (int)(8 * rill_numeric_type(cf->stored).size));
    if (cf->stored <= RILL_I64) return x >= wrap / 2 && x < wrap ? x - wrap : x;
    return x < 0 && x >= -wrap / 2 ? x + wrap : x;
}

static void read_sign(rill_cf *cf, hid_t data) {
    const bool is_signed = cf->stored <= RILL_I64;
    if (is_float(cf->stored) || !rill_h5_says(data, "_Unsigned", is_signed ? "true" : "false"))
        return;
    cf->applied |= RILL_CF_UNSIGNED;
    cf->result = cf->stored =
        (rill_kind)(is_signed ? cf->stored - RILL_I8 + RILL_U8 : cf->stored - RILL_U8 + RILL_I8);
}

static void read_scale(rill_cf *cf, hid_t data) {
    const rill_h5_numbers scale = numbers(cf, data, "scale_factor", 1);
    const rill_h5_numbers offset = numbers(cf, data, "add_offset", 1);
    if (scale.count) cf->scale = (double)scale.values[0];
    if (offset.count) cf->offset = (double)offset.values[0];
    if (!scale.count && !offset.count) return;
    cf->applied |= RILL_CF_SCALE;
    cf->result = RILL_F64;
}

static void read_fills(rill_cf *cf, hid_t data, const char *name) {
    const rill_h5_numbers fills = numbers(cf, data, name, 0);
    if (fills.count) cf->applied |= RILL_CF_FILL;
    for (size_t i = 0; i < fills.count; i++)
        if (!isnan(fills.values[i])) cf->fills[cf->fill_count++] = as_stored(cf, fills.values[i]);
}

/* A floating bound on packed integers is in unpacked units, and is packed as the values were. */
static void set_bound(rill_cf *cf, const rill_h5_numbers *n, size_t i, bool upper) {
    if (i >= n->count || isnan(n->values[i])) return;
    const bool unpacked = n->floating && (cf->applied & RILL_CF_SCALE) && !is_float(cf->stored);
    if (unpacked && cf->scale == 0) return;
    *(upper != (unpacked && cf->scale < 0) ? &cf->high : &cf->low) =
        unpacked ? roundl((n->values[i] - cf->offset) / cf->scale) : as_stored(cf, n->values[i]);
    cf->applied |= RILL_CF_RANGE;
}

static rill_status read_range(rill_cf *cf, hid_t data) {
    const rill_h5_numbers both = numbers(cf, data, "valid_range", 2);
    const rill_h5_numbers low = both.count ? both : numbers(cf, data, "valid_min", 1);
    const rill_h5_numbers high = both.count ? both : numbers(cf, data, "valid_max", 1);
    set_bound(cf, &low, 0, false);
    set_bound(cf, &high, both.count ? 1 : 0, true);
    if (!(cf->low > cf->high)) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT,
                     "has an empty valid range, from %Lg to %Lg; read it without decoding", cf->low,
                     cf->high);
}

rill_status rill_cf_read(rill_cf *cf, const rill_h5_dataset *d, bool raw) {
    *cf = (rill_cf){
        .low = -INFINITY, .high = INFINITY, .scale = 1, .stored = d->kind, .result = d->kind};
    if (raw) return RILL_OK;
    read_sign(cf, d->data);
    read_scale(cf, d->data);
    read_fills(cf, d->data, "_FillValue");
    read_fills(cf, d->data, "missing_value");
    return read_range(cf, d->data);
}

/* `Exact` holds every `Stored`. */
#define DECODER(name, Stored, Exact, Result)                                                     \
    static void name(const rill_cf *cf, const void *in, size_t n, void *out) {                   \
        const Stored *const from = in;                                                           \
        Result *const to = out;                                                                  \
        const Exact low = (Exact)cf->low;                                                        \
        const Exact high = (Exact)cf->high;                                                      \
        const bool scaled = cf->applied & RILL_CF_SCALE;                                         \
        const double scale = cf->scale;                                                          \
        const double offset = cf->offset;                                                        \
        for (size_t i = 0; i < n; i++) {                                                         \
            const double x = scaled ? (double)from[i] * scale + offset : (double)from[i];        \
            to[i] = (Exact)from[i] < low || (Exact)from[i] > high ? (Result)NAN : (Result)x;     \
        }                                                                                        \
        for (size_t k = 0; k < cf->fill_count; k++) {                                            \
            const Exact fill = (Exact)cf->fills[k];                                              \
            for (size_t i = 0; i < n; i++) to[i] = (Exact)from[i] == fill ? (Result)NAN : to[i]; \
        }                                                                                        \
    }

DECODER(from_i8, int8_t, double, double)
DECODER(from_i16, int16_t, double, double)
DECODER(from_i32, int32_t, double, double)
DECODER(from_i64, int64_t, long double, double)
DECODER(from_u8, uint8_t, double, double)
DECODER(from_u16, uint16_t, double, double)
DECODER(from_u32, uint32_t, double, double)
DECODER(from_u64, uint64_t, long double, double)
DECODER(from_f32, float, double, double)
DECODER(from_f64, double, double, double)
DECODER(mask_f32, float, double, float)

void rill_cf_decode(const rill_cf *cf, const void *in, size_t n, void *out) {
    static void (*const decoders[])(const rill_cf *, const void *, size_t, void *) = {
        [RILL_I8] = from_i8,   [RILL_I16] = from_i16, [RILL_I32] = from_i32, [RILL_I64] = from_i64,
        [RILL_U8] = from_u8,   [RILL_U16] = from_u16, [RILL_U32] = from_u32, [RILL_U64] = from_u64,
        [RILL_F32] = from_f32, [RILL_F64] = from_f64};
    const bool changes = cf->fill_count || (cf->applied & (RILL_CF_RANGE | RILL_CF_SCALE));
    if (!changes || !is_float(cf->result))
        memcpy(out, in, n * rill_numeric_type(cf->result).size);
    else
        (cf->result == RILL_F32 ? mask_f32 : decoders[cf->stored])(cf, in, n, out);
}

static void keep_valid(const rill_cf *cf, rill_stream *s) {
    const bool is_signed = cf->result <= RILL_I64;
    const long double low = fmaxl(ceill(cf->low), is_signed ? INT64_MIN : 0);
    const long double high =
        fminl(floorl(cf->high), is_signed ? INT64_MAX : (long double)UINT64_MAX);
    if (low > high)
        rill_keep_range(s, 1, 0);
    else if (is_signed)
        rill_keep_range_i64(s, (int64_t)low, (int64_t)high);
    else
        rill_keep_range_u64(s, (uint64_t)low, (uint64_t)high);
}

void rill_cf_drop(const rill_cf *cf, rill_stream *s, uint64_t *dropped) {
    if (is_float(cf->result)) return;
    if (cf->applied & RILL_CF_RANGE) {
        keep_valid(cf, s);
        if (dropped) rill_count_dropped(s, dropped);
    }
    for (size_t k = 0; k < cf->fill_count; k++) {
        const long double fill = cf->fills[k];
        if (fill != floorl(fill) || fill < INT64_MIN || fill > UINT64_MAX) continue;
        if (fill < 0)
            rill_drop_fill_i64(s, (int64_t)fill);
        else
            rill_drop_fill_u64(s, (uint64_t)fill);
        if (dropped) rill_count_dropped(s, dropped);
    }
}
