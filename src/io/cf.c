#include "io/cf.h"

#include "base/fpenv.h"
#include "base/memory.h"
#include "kernels/key.h"

#include <math.h>
#include <strings.h>

enum { MOST_FILLS = 32 }; /* in one attribute */

/* Long doubles hold every 64-bit integer. */
typedef struct numbers {
    long double values[MOST_FILLS];
    size_t count;
    rill_kind kind;
} numbers;

typedef struct reading {
    const rill_dataset *dataset;
    rill_cf cf;
    long double low;
    long double high;
    rill_key_range valid[2 * MOST_FILLS + 2];
} reading;

/* An attribute of `count` numbers, or of any number if that is 0. Any other counts as absent. */
static numbers numbers_of(reading *r, const char *name, size_t count) {
    const rill_attribute *const a = rill_dataset_attribute(r->dataset, name);
    numbers n = {.count = 0};
    if (!a) return n;
    if (a->text || !a->count || a->count > MOST_FILLS || (count && a->count != count)) {
        r->cf.applied |= RILL_CF_UNUSABLE;
        return n;
    }
    for (n.kind = a->kind; n.count < a->count; n.count++)
        n.values[n.count] = n.kind == RILL_F32 ? ((const float *)a->values)[n.count]
                            : n.kind == RILL_F64
                                ? ((const double *)a->values)[n.count]
                                : (long double)rill_integer_at(a->values, n.kind, n.count);
    return n;
}

/* An attribute's value as the dataset would hold it. */
static long double as_stored(const rill_cf *cf, long double x) {
    if (cf->stored == RILL_F32) return isinf((float)x) ? x : (float)x;
    if (cf->stored == RILL_F64) return (double)x;
    if (!(cf->applied & RILL_CF_UNSIGNED)) return x;
    const long double wrap = ldexpl(1, (int)(8 * rill_number_size(cf->stored)));
    if (rill_is_signed(cf->stored)) return x >= wrap / 2 && x < wrap ? x - wrap : x;
    return x < 0 && x >= -wrap / 2 ? x + wrap : x;
}

static rill_number number_of(long double x) {
    return x == floorl(x) && fabsl(x) <= 0x1p64L ? rill_whole((rill_int128)x)
                                                 : rill_real((double)x);
}

/* netCDF's older mark of unsigned bytes: a range in wider integers that only those can fill. */
static bool has_unsigned_range(reading *r) {
    const numbers both = numbers_of(r, "valid_range", 2);
    const numbers low = both.count ? both : numbers_of(r, "valid_min", 1);
    const numbers high = both.count ? both : numbers_of(r, "valid_max", 1);
    if (!low.count || !high.count || rill_is_float(high.kind)) return false;
    const long double top = high.values[high.count - 1];
    return low.values[0] >= 0 && top > INT8_MAX && top <= UINT8_MAX;
}

static void read_sign(reading *r) {
    rill_cf *const cf = &r->cf;
    const rill_attribute *const a = rill_dataset_attribute(r->dataset, "_Unsigned");
    const bool is_signed = rill_is_signed(cf->stored);
    const char *const change = is_signed ? "true" : "false";
    const bool changes = a ? a->text && strncasecmp(a->text, change, strlen(change)) == 0
                           : cf->stored == RILL_I8 && has_unsigned_range(r);
    if (rill_is_float(cf->stored) || !changes) return;
    cf->applied |= RILL_CF_UNSIGNED;
    cf->result = cf->stored =
        (rill_kind)(is_signed ? cf->stored - RILL_I8 + RILL_U8 : cf->stored - RILL_U8 + RILL_I8);
}

static void read_scale(reading *r) {
    const numbers scale = numbers_of(r, "scale_factor", 1);
    const numbers offset = numbers_of(r, "add_offset", 1);
    if (scale.count) r->cf.scale = (double)scale.values[0];
    if (offset.count) r->cf.offset = (double)offset.values[0];
    if (!scale.count && !offset.count) return;
    r->cf.applied |= RILL_CF_SCALE;
    r->cf.result = RILL_F64;
}

/* Files often give one value as both _FillValue and missing_value. */
static void require(reading *r, rill_key_range keys) {
    for (const rill_key_range *had = r->valid; had < r->valid + r->cf.valid_count; had++)
        if (had->first == keys.first && had->span == keys.span && had->none == keys.none) return;
    if (!keys.all) r->valid[r->cf.valid_count++] = keys;
}

static void mask_fill(reading *r, long double fill) {
    if (!isnan(fill))
        require(r, rill_keys_besides(number_of(as_stored(&r->cf, fill)), r->cf.stored));
}

static numbers read_fills(reading *r, const char *name) {
    const numbers fills = numbers_of(r, name, 0);
    if (fills.count) r->cf.applied |= RILL_CF_FILL;
    for (size_t i = 0; i < fills.count; i++) mask_fill(r, fills.values[i]);
    return fills;
}

/* What libnetcdf puts where nothing was written. Bytes have too few values to spare one. */
static long double default_fill(rill_kind kind) {
    switch (kind) {
    case RILL_I16: return -INT16_MAX;
    case RILL_I32: return -INT32_MAX;
    case RILL_I64: return -INT64_MAX + 1;
    case RILL_U16: return UINT16_MAX;
    case RILL_U32: return UINT32_MAX;
    case RILL_U64: return UINT64_MAX - 1;
    default: return rill_is_float(kind) ? 0x1.ep122L : NAN;
    }
}

/* A floating bound on packed integers is in unpacked units, and is packed as the values were. */
static void set_bound(reading *r, const numbers *n, size_t i, bool upper) {
    rill_cf *const cf = &r->cf;
    if (i >= n->count || isnan(n->values[i])) return;
    const bool unpacked =
        rill_is_float(n->kind) && (cf->applied & RILL_CF_SCALE) && !rill_is_float(cf->stored);
    const long double bound =
        unpacked ? roundl((n->values[i] - cf->offset) / cf->scale) : as_stored(cf, n->values[i]);
    if (isnan(bound) || (unpacked && cf->scale == 0)) return;
    *(upper != (unpacked && cf->scale < 0) ? &r->high : &r->low) = bound;
    cf->applied |= RILL_CF_RANGE;
}

static rill_status read_range(reading *r) {
    const numbers both = numbers_of(r, "valid_range", 2);
    const numbers low = both.count ? both : numbers_of(r, "valid_min", 1);
    const numbers high = both.count ? both : numbers_of(r, "valid_max", 1);
    set_bound(r, &low, 0, false);
    set_bound(r, &high, both.count ? 1 : 0, true);
    if (r->low > r->high)
        return rill_fail(RILL_ERR_FORMAT,
                         "has an empty valid range, from %Lg to %Lg; read it without decoding",
                         r->low, r->high);
    if (r->cf.applied & RILL_CF_RANGE)
        require(r, rill_keys_between(number_of(r->low), number_of(r->high), r->cf.stored));
    return RILL_OK;
}

static void start(reading *r, const rill_dataset *dataset) {
    r->dataset = dataset;
    r->cf = rill_cf_none(dataset->stored);
    r->low = -INFINITY;
    r->high = INFINITY;
    read_sign(r);
    read_scale(r);
}

rill_status rill_cf_read(rill_cf *cf, const rill_entry *entry) {
    const rill_kind kind = entry->dataset.stored;
    reading r;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    start(&r, &entry->dataset);
    const numbers fill = read_fills(&r, "_FillValue");
    if (entry->default_fill && (fill.count != 1 || fill.kind != kind))
        mask_fill(&r, default_fill(kind));
    (void)read_fills(&r, "missing_value");
    const rill_status status = read_range(&r);
    rill_fpenv_leave(&saved);
    if (status) return status;
    if (r.cf.valid_count) {
        r.cf.valid = rill_malloc(r.cf.valid_count, sizeof *r.valid);
        if (!r.cf.valid) return RILL_ERR_NO_MEMORY;
        memcpy(r.cf.valid, r.valid, r.cf.valid_count * sizeof *r.valid);
    }
    *cf = r.cf;
    return RILL_OK;
}

rill_kind rill_cf_result_kind(const rill_dataset *dataset) {
    if (dataset->stored == RILL_RECORD) return RILL_RECORD;
    reading r;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    start(&r, dataset);
    rill_fpenv_leave(&saved);
    return r.cf.result;
}
