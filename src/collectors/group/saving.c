/* Groups are saved in order of first appearance, so their arrivals need not be. */
#include "collectors/group/saving.h"

#include <string.h>

/* 0 for texts, whose pointers are not saved. */
static uint64_t key_mark(rill_key_form key) {
    return key.text ? 0 : key.type.size << 4 | key.type.kind;
}

void rill_groups_save(const rill_group_form *form, rill_group_tables tables, rill_encoder *out) {
    rill_roll roll;
    if (!out->status) out->status = rill_roll_call(&roll, tables);
    if (out->status) return;
    rill_put_u64(out, key_mark(form->key));
    rill_put_u64(out, roll.count);
    for (size_t i = 0; i < roll.count && !out->status; i++) {
        const rill_group_place at = rill_roll_place(&roll, i);
        const void *const key = rill_group_key_at(form, at.table, at.id);
        if (form->key.text)
            rill_put_text(out, *(const char *const *)key);
        else
            rill_put_elements(out, key, 1, form->key.type);
        rill_state_save(form->slots.down, rill_slot_state(&form->slots, at.table->states, at.id),
                        out);
    }
    rill_roll_free(&roll);
}

/* `key` is room for one. */
static void load_group(const rill_group_form *form, rill_group_table *t, void *key,
                       rill_decoder *in) {
    char *text = NULL;
    if (form->key.text) {
        size_t length;
        const char *const saved = rill_get_text(in, &length);
        text = saved ? rill_calloc(length + 1, 1) : NULL;
        if (saved && !text) in->status = RILL_ERR_NO_MEMORY;
        if (text) *(char **)key = memcpy(text, saved, length);
    } else {
        rill_get_elements(in, key, 1, form->key.type);
    }
    uint32_t id = 0;
    if (!in->status) in->status = rill_group_table_find_or_append(form, t, key, &id);
    if (!in->status)
        rill_state_load(form->slots.down, rill_slot_state(&form->slots, t->states, id), in);
    free(text);
}

void rill_groups_load(const rill_group_form *form, rill_group_table *t, rill_decoder *in) {
    const rill_type type = form->key.type;
    (void)rill_decoder_require(in, rill_get_u64(in) == key_mark(form->key),
                               "was grouped by another type of key");
    const uint64_t count = rill_get_count(in, type.size);
    void *const key = count ? rill_malloc_aligned(1, type.size, type.align) : NULL;
    if (count && !key) in->status = RILL_ERR_NO_MEMORY;
    for (uint64_t i = 0; key && i < count && !in->status; i++) load_group(form, t, key, in);
    free(key);
}
