#include "io/hdf5/cf.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_float(rill_kind kind) {
    return kind == RILL_F32 || kind == RILL_F64;
}

/* Returns how many numbers the attribute has, and reads them if there is room. */
static size_t numbers(hid_t data, const char *name, long double *out, size_t room) {
    if (H5Aexists(data, name) <= 0) return 0;
    const hid_t attribute = H5Aopen(data, name, H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    const hid_t space = H5Aget_space(attribute);
    const H5T_class_t class = H5Tget_class(type);
    const hssize_t points = H5Sget_simple_extent_npoints(space);
    size_t n = (class == H5T_INTEGER || class == H5T_FLOAT) && points > 0 ? (size_t)points : 0;
    if (n && n <= room && H5Aread(attribute, H5T_NATIVE_LDOUBLE, out) < 0) n = 0;
    (void)H5Sclose(space);
    (void)H5Tclose(type);
    (void)H5Aclose(attribute);
    return n;
}

static bool says_true(hid_t data, const char *name) {
    if (H5Aexists(data, name) <= 0) return false;
    const hid_t attribute = H5Aopen(data, name, H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    const hid_t space = H5Aget_space(attribute);
    const bool single =
        H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1;
    char fixed[64] = "";
    char *variable = NULL;
    if (single && H5Tis_variable_str(type) > 0)
        (void)H5Aread(attribute, type, &variable);
    else if (single && H5Tget_size(type) < sizeof fixed)
        (void)H5Aread(attribute, type, fixed);
    const bool yes = !strncasecmp(variable ? variable : fixed, "true", 4);
    (void)H5free_memory(variable);
    (void)H5Sclose(space);
    (void)H5Tclose(type);
    (void)H5Aclose(attribute);
    return yes;
}

/* An attribute's value as the dataset would hold it. */
static long double as_stored(const rill_cf *cf, long double x) {
    if (cf->stored == RILL_F32) return (float)x;
    if (!(cf->applied & RILL_CF_UNSIGNED) || !(x < 0)) return x;
    return x + ldexpl(1, (int)(8 * rill_numeric_type(cf->stored).size));
}

static rill_status read_masks(rill_cf *cf, hid_t data) {
    static const char *const names[] = {"_FillValue", "missing_value"};
    for (size_t i = 0; i < 2; i++) {
        cf->fill_count += numbers(data, names[i], cf->fills + cf->fill_count,
                                  RILL_CF_MOST_FILLS - cf->fill_count);
        if (cf->fill_count > RILL_CF_MOST_FILLS)
            return rill_fail(RILL_ERR_LIMIT, "has more than %d missing values", RILL_CF_MOST_FILLS);
    }
    for (size_t i = 0; i < cf->fill_count; i++) cf->fills[i] = as_stored(cf, cf->fills[i]);
    long double range[2] = {0};
    const bool both = numbers(data, "valid_range", range, 2) == 2;
    if (both || numbers(data, "valid_min", range, 1) == 1) cf->low = as_stored(cf, range[0]);
    if (both || numbers(data, "valid_max", range + 1, 1) == 1) cf->high = as_stored(cf, range[1]);
    if (cf->fill_count) cf->applied |= RILL_CF_FILL;
    if (cf->low > -INFINITY || cf->high < INFINITY) cf->applied |= RILL_CF_RANGE;
    return RILL_OK;
}

rill_status rill_cf_read(rill_cf *cf, const rill_h5_dataset *d, bool raw) {
    *cf = (rill_cf){
        .low = -INFINITY, .high = INFINITY, .scale = 1, .stored = d->kind, .result = d->kind};
    if (raw) return RILL_OK;
    if (d->kind <= RILL_I64 && says_true(d->data, "_Unsigned")) {
        cf->applied |= RILL_CF_UNSIGNED;
        cf->result = cf->stored = (rill_kind)(d->kind - RILL_I8 + RILL_U8);
    }
    long double scale = 1;
    long double offset = 0;
    const bool scaled = numbers(d->data, "scale_factor", &scale, 1) == 1;
    if (numbers(d->data, "add_offset", &offset, 1) == 1 || scaled) {
        cf->applied |= RILL_CF_SCALE;
        cf->result = RILL_F64;
        cf->scale = (double)scale;
        cf->offset = (double)offset;
    }
    return read_masks(cf, d->data);
}

static long double value_at(const void *in, rill_kind kind, size_t i) {
    switch (kind) {
    case RILL_I8: return ((const int8_t *)in)[i];
    case RILL_I16: return ((const int16_t *)in)[i];
    case RILL_I32: return ((const int32_t *)in)[i];
    case RILL_I64: return (long double)((const int64_t *)in)[i];
    case RILL_U8: return ((const uint8_t *)in)[i];
    case RILL_U16: return ((const uint16_t *)in)[i];
    case RILL_U32: return ((const uint32_t *)in)[i];
    case RILL_U64: return (long double)((const uint64_t *)in)[i];
    case RILL_F32: return ((const float *)in)[i];
    default: return ((const double *)in)[i];
    }
}

void rill_cf_decode(const rill_cf *cf, const void *in, size_t n, void *out) {
    if (!cf->applied || !is_float(cf->result)) {
        memcpy(out, in, n * rill_numeric_type(cf->result).size);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        const long double stored = value_at(in, cf->stored, i);
        bool masked = stored < cf->low || stored > cf->high;
        for (size_t k = 0; k < cf->fill_count; k++) masked |= stored == cf->fills[k];
        double x = masked ? NAN : (double)stored;
        if (cf->applied & RILL_CF_SCALE) x = x * cf->scale + cf->offset;
        if (cf->result == RILL_F32)
            ((float *)out)[i] = (float)x;
        else
            ((double *)out)[i] = x;
    }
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
