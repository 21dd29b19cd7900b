#include "collectors/group/keys.h"

#include "base/error.h"
#include "base/memory.h"
#include "containers/hash_index.h"
#include "kernels/key.h"
#include "kernels/scatter.h"

#include <inttypes.h>
#include <math.h>

static const char *text_of(const void *key) {
    return *(const char *const *)key;
}

static bool is_nan(rill_kind kind, const void *key) {
    return rill_is_float(kind) && rill_key_is_nan(rill_key_at(key, kind, 0), kind);
}

void rill_keys_hash(rill_key_form form, const void *keys, size_t n, uint64_t *hashes) {
    if (!form.text) rill_hash_keys(form.type, keys, n, hashes);
    for (size_t i = 0; form.text && i < n; i++) {
        const char *const text = ((const char *const *)keys)[i];
        rill_hash_keys((rill_type){RILL_RECORD, 1, strlen(text) + 1}, text, 1, hashes + i);
    }
}

bool rill_keys_equal(rill_key_form form, const void *a, const void *b) {
    if (form.text) return !strcmp(text_of(a), text_of(b));
    return !memcmp(a, b, form.type.size) ||
           (is_nan(form.type.kind, a) && is_nan(form.type.kind, b));
}

rill_status rill_key_keep(rill_key_form form, void *copy, const void *key) {
    if (form.text) {
        const size_t size = strlen(text_of(key)) + 1;
        char *const text = rill_malloc(size, 1);
        if (!text) return RILL_ERR_NO_MEMORY;
        *(char **)copy = memcpy(text, text_of(key), size);
    } else if (!is_nan(form.type.kind, key)) {
        rill_copy_element(copy, key, form.type.size);
    } else if (form.type.kind == RILL_F32) {
        *(float *)copy = NAN;
    } else {
        *(double *)copy = NAN;
    }
    return RILL_OK;
}

void rill_key_move(rill_key_form form, void *to, void *from) {
    rill_copy_element(to, from, form.type.size);
    if (form.text) *(char **)from = NULL;
}

void rill_keys_free(rill_key_form form, void *keys, size_t n) {
    for (size_t i = 0; form.text && i < n; i++) free(((char **)keys)[i]);
}

rill_status rill_key_failed(rill_key_form form, const void *key, rill_status status) {
    const rill_kind kind = form.type.kind;
    if (form.text) return rill_fail_within(status, "key \"%.200s\"", text_of(key));
    if (kind == RILL_RECORD) return status;
    if (kind == RILL_F32) return rill_fail_within(status, "key %.9g", *(const float *)key);
    if (kind == RILL_F64) return rill_fail_within(status, "key %.17g", *(const double *)key);
    const int64_t word = rill_key_at(key, kind, 0);
    if (rill_is_signed(kind)) return rill_fail_within(status, "key %" PRId64, word);
    const uint64_t bias = (uint64_t)1 << (8 * form.type.size - 1);
    return rill_fail_within(status, "key %" PRIu64, (uint64_t)word + bias);
}
