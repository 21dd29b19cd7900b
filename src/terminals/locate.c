#include "collectors/keyed.h"
#include "collectors/locating.h"
#include "terminals/collect.h"

static rill_status locate(rill_stream *s, const char *name, rill_located_outputs to,
                          rill_collector *c) {
    const rill_outputs outputs = {
        .results = {{to.value, to.value ? to.size : 0}, {to.position, sizeof *to.position}}};
    return rill_collect_to(s, rill_collector_named(c, name), NULL, 0, &outputs);
}

rill_status rill_argmin(rill_stream *s, void *out, size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmin", to, rill_locating_into(NULL, NULL, false, to));
}

rill_status rill_argmax(rill_stream *s, void *out, size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmax", to, rill_locating_into(NULL, NULL, true, to));
}

rill_status rill_argmin_by_key(rill_stream *s, const rill_key *key, const void *ctx, void *out,
                               size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmin_by_key", to,
                  key ? rill_locating_into(key, ctx, false, to) : rill_keyed_missing());
}

rill_status rill_argmax_by_key(rill_stream *s, const rill_key *key, const void *ctx, void *out,
                               size_t size, uint64_t *position) {
    const rill_located_outputs to = {out, size, position};
    return locate(s, "argmax_by_key", to,
                  key ? rill_locating_into(key, ctx, true, to) : rill_keyed_missing());
}
