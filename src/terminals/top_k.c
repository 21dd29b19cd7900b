#include "collectors/keyed.h"

#include <rill/order.h>

static rill_status collect_ranking(rill_stream *s, const char *name, rill_collector *c,
                                   rill_ranking *out) {
    return rill_collect(s, rill_collector_named(c, name), out, sizeof *out);
}

rill_status rill_top_k(rill_stream *s, size_t k, rill_ranking *out) {
    return collect_ranking(s, "top_k", rill_ranking_top(k, NULL, NULL), out);
}

rill_status rill_bottom_k(rill_stream *s, size_t k, rill_ranking *out) {
    return collect_ranking(s, "bottom_k", rill_ranking_bottom(k, NULL, NULL), out);
}

rill_status rill_top_k_by_key(rill_stream *s, size_t k, const rill_key *key, const void *ctx,
                              rill_ranking *out) {
    return collect_ranking(s, "top_k_by_key",
                           key ? rill_ranking_top(k, key, ctx) : rill_keyed_missing(), out);
}

rill_status rill_bottom_k_by_key(rill_stream *s, size_t k, const rill_key *key, const void *ctx,
                                 rill_ranking *out) {
    return collect_ranking(s, "bottom_k_by_key",
                           key ? rill_ranking_bottom(k, key, ctx) : rill_keyed_missing(), out);
}
