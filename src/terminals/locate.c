#include "collectors/keyed.h"
#include "collectors/locating.h"

static rill_status locate(rill_stream *s, const char *name, rill_collector *c) {
    return rill_collect(s, rill_collector_named(c, name), NULL, 0);
}

rill_status rill_argmin(rill_stream *s, void *out, size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmin", rill_locating_into(NULL, NULL, false, to));
}

rill_status rill_argmax(rill_stream *s, void *out, size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmax", rill_locating_into(NULL, NULL, true, to));
}

rill_status rill_argmin_by_key(rill_stream *s, const rill_key *key, const void *ctx, void *out,
                               size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmin_by_key",
                  key ? rill_locating_into(key, ctx, false, to) : rill_keyed_missing());
}

rill_status rill_argmax_by_key(rill_stream *s, const rill_key *key, const void *ctx, void *out,
                               size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmax_by_key",
                  key ? rill_locating_into(key, ctx, true, to) : rill_keyed_missing());
}
