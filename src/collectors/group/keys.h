/* The keys of groups. */
#ifndef RILL_COLLECTORS_GROUP_KEYS_H
#define RILL_COLLECTORS_GROUP_KEYS_H

#include <rill/types.h>

typedef struct rill_key_form {
    rill_type type;
    bool text; /* each key points to a text, which is what counts */
} rill_key_form;

void rill_keys_hash(rill_key_form form, const void *keys, size_t n, uint64_t *hashes);

bool rill_keys_equal(rill_key_form form, const void *a, const void *b);

/* Makes a copy that owns its text, and has one form for all NaNs. */
rill_status rill_key_keep(rill_key_form form, void *copy, const void *key);

/* Moves such a copy. What is left owns nothing. */
void rill_key_move(rill_key_form form, void *to, void *from);

/* Frees what an array of such copies owns. */
void rill_keys_free(rill_key_form form, void *keys, size_t n);

/* Puts "key 17: " before the cause of a failure, and returns `status`. */
rill_status rill_key_failed(rill_key_form form, const void *key, rill_status status);

#endif
