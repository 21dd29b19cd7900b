#include "collectors/large/sharing.h"

static void divide(const rill_sharing *s, const void *keys, size_t n, uint16_t *partitions) {
    uint64_t hashes[RILL_BATCH_MAX];
    rill_keys_hash(s->form.key, keys, n, hashes);
    rill_scatter_by_hash(hashes, n, RILL_PARTITIONS, partitions);
}

static rill_status number(const rill_sharing *s, rill_group_table *t, const rill_arriving_keys *in,
                          int32_t domain, uint32_t *ids) {
    return rill_group_table_number(&s->shared_form, t, in, domain, ids);
}

static rill_status take(const rill_sharing *s, rill_group_table *t, const rill_spoils *spoils,
                        int32_t domain) {
    return rill_group_table_take(&s->shared_form, t, spoils, domain);
}

const rill_addressing rill_by_hash = {true, divide, number, take};
