/* A state holds a separator before every element, and the finish leaves out the first. */
#include "base/memory.h"
#include "base/type.h"
#include "containers/spool.h"
#include "pipeline/collector.h"

#include <rill/collectors.h>

#include <string.h>

typedef struct joining {
    rill_collector base;
    const char *prefix;
    const char *suffix;
    char separator[]; /* and then the other two */
} joining;

static rill_status bind(rill_collector *c) {
    c->state = RILL_TYPE(rill_spool);
    c->result = RILL_TYPE(char *);
    c->merging = RILL_MERGE_IN_ORDER;
    if (rill_same_type(c->input, c->result)) return RILL_OK;
    return rill_fail(RILL_ERR_TYPE, "%s takes const char * but the stream holds %s", c->name,
                     rill_describe(c->input).text);
}

static rill_status append(rill_spool *text, const char *bytes, size_t n) {
    text->type = RILL_TYPE(char);
    return rill_spool_add(text, &(rill_batch){.data = bytes, .count = n});
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const char *const separator = ((const joining *)c)->separator;
    const size_t separator_length = strlen(separator);
    const char *const *const words = batch->data;
    rill_status status = RILL_OK;
    (void)worker;
    for (size_t i = 0; i < batch->count && !status; i++) {
        if (!words[i]) return rill_fail(RILL_ERR_ARGUMENT, "an element is null");
        status = append(state, separator, separator_length);
        if (!status) status = append(state, words[i], strlen(words[i]));
    }
    return status;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const rill_spool *const later = right;
    (void)c;
    return append(left, later->data, later->count);
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const joining *const j = (const joining *)c;
    const rill_spool *const text = state;
    const size_t length = text->count ? text->count - strlen(j->separator) : 0;
    char *const joined = rill_malloc(strlen(j->prefix) + length + strlen(j->suffix) + 1, 1);
    if (!joined) return RILL_ERR_NO_MEMORY;
    char *end = stpcpy(joined, j->prefix);
    if (length) end = mempcpy(end, text->data + text->count - length, length);
    (void)stpcpy(end, j->suffix);
    *(char **)result = joined;
    return RILL_OK;
}

static void destroy(const rill_collector *c, void *state) {
    (void)c;
    rill_spool_free(state);
}

static void release(const rill_collector *c, void *result) {
    (void)c;
    free(*(char **)result);
}

rill_collector *rill_joining(const char *separator, const char *prefix, const char *suffix) {
    static const rill_collector_ops ops = {.name = "joining",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish,
                                           .destroy = destroy,
                                           .release = release};
    if (!separator) separator = "";
    if (!prefix) prefix = "";
    if (!suffix) suffix = "";
    joining *const j = rill_collector_new(
        sizeof *j + strlen(separator) + strlen(prefix) + strlen(suffix) + 3, &ops);
    if (!j) return rill_collector_no_memory();
    char *const prefix_copy = stpcpy(j->separator, separator) + 1;
    char *const suffix_copy = stpcpy(prefix_copy, prefix) + 1;
    (void)stpcpy(suffix_copy, suffix);
    j->prefix = prefix_copy;
    j->suffix = suffix_copy;
    return &j->base;
}
