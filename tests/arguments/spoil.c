#include "tests/arguments/spoil.h"

#include <stdlib.h>
#include <string.h>

results got;
const double values[4] = {1, 2, 3, 4};

typedef struct descriptor {
    RILL_KERNEL_FIELDS;
    void (*batch[RILL_ISA_COUNT])(void);
} descriptor;

/* A struct that starts with its size, and room for what a later version might add. */
typedef union copy {
    descriptor kernel;
    size_t words[64];
} copy;

static struct {
    size_t number;
    size_t offered; /* the bad values that this call's arguments have passed over */
    bool spoiled;
    fault expected;
    rill_stream streams[4];
    size_t stream_count;
    copy copies[4];
    size_t copy_count;
} trial;

bool next_trial(bool first) {
    const size_t number = first ? 0 : trial.number + 1;
    if (!first && !trial.spoiled) return false;
    memset(&trial, 0, sizeof trial);
    trial.number = number;
    (void)rill_fail(RILL_OK, "%s", "");
    return true;
}

int spoil(const fault *faults, size_t n) {
    const size_t which = trial.number - trial.offered;
    trial.offered += n;
    if (which >= n) return -1;
    trial.spoiled = true;
    trial.expected = faults[which];
    return (int)which;
}

static bool names(const char *message, const char *words) {
    for (;; words++) {
        const size_t length = strcspn(words, "|");
        if (memmem(message, strlen(message), words, length)) return true;
        words += length;
        if (!*words) return false;
    }
}

static bool wrote_nothing(void) {
    static const results none;
    return memcmp(&got, &none, sizeof got) == 0;
}

static void free_results(void) {
    free(got.text);
    rill_array_free(&got.array);
    rill_groups_free(&got.groups);
    rill_histogram_free(&got.histogram);
    rill_ranking_free(&got.ranking);
    rill_node_free(got.node);
    rill_iterator_free(got.iterator);
    rill_spliterator_free(got.piece);
    rill_partial_free(got.partial);
    memset(&got, 0, sizeof got);
}

void judge(rill_status status, fault otherwise, const char *file, int line) {
    const fault want = trial.expected.status ? trial.expected : otherwise;
    test_check(status == want.status && (!status || names(rill_last_error(), want.words)), file,
               line, "trial %zu: %s (%.200s), not %s (%s)", trial.number, rill_status_name(status),
               rill_last_error(), rill_status_name(want.status), want.words);
    test_check(!status || wrote_nothing(), file, line, "trial %zu wrote a result", trial.number);
    for (size_t i = 0; i < trial.stream_count; i++)
        test_check(rill_stream_status(&trial.streams[i]) == RILL_ERR_CONSUMED, file, line,
                   "trial %zu left its stream", trial.number);
    free_results();
}

rill_status of_status(rill_status status) {
    return status;
}

rill_status of_step(rill_stream *s) {
    return rill_to_array(rill_limit(s, 8), &got.array);
}

rill_status of_source(rill_stream s) {
    return of_step(&s);
}

rill_status of_gatherer(rill_gatherer *g) {
    return of_step(rill_gather(PLAIN, g));
}

rill_stream *plain(rill_stream s) {
    trial.streams[trial.stream_count] = s;
    return &trial.streams[trial.stream_count++];
}

rill_stream *stream(rill_stream good) {
    rill_stream *const s = plain(good);
    const int which = SPOIL({RILL_ERR_ARGUMENT, "stream is null"},
                            {RILL_ERR_CONSUMED, "run or closed"}, {RILL_ERR_IO, "no mesh"});
    if (which == 2) return rill_stream_fail(s, rill_fail(RILL_ERR_IO, "no mesh"));
    if (which >= 0) rill_close(s);
    return which == 0 ? NULL : s;
}

rill_stream *strictly(rill_stream good) {
    if (SPOIL({RILL_ERR_TYPE, "records"}) < 0) return stream(good);
    rill_close(&good);
    return plain(rill_of("odd", 1, (rill_type){RILL_RECORD, 1, 3}));
}

rill_stream *doubles(void) {
    return stream(rill_of_f64(values, 4));
}

rill_stream *numbers(void) {
    return strictly(rill_of_f64(values, 4));
}

rill_stream *integers(void) {
    return strictly(rill_range(0, 4));
}

rill_stream *pairs(void) {
    return strictly(rill_of(values, 2, RILL_TYPE(rill_pair)));
}

/* With a wrong size, or else as a later version's header would lay it out. */
static copy *resized(const void *good) {
    copy *const c = &trial.copies[trial.copy_count++];
    const size_t right = *(const size_t *)good;
    memcpy(c, good, right);
    const size_t sizes[] = {right + 8, right, 0, right - 1, SIZE_MAX};
    const fault wrong = {RILL_ERR_ARGUMENT, "struct_size"};
    c->words[0] = sizes[1 + SPOIL({RILL_OK, ""}, wrong, wrong, wrong)];
    return c;
}

const void *options(const void *good) {
    copy *const c = resized(good);
    if (SPOIL({RILL_ERR_ARGUMENT, "newer version"}) == 0) c->words[c->words[0] / 8 - 1] = 1;
    return c;
}

const void *sized(const void *good) {
    return NEEDED(options(good));
}

const void *optional(const void *good) {
    descriptor *const d = &resized(good)->kernel;
    const int which = SPOIL({RILL_ERR_ARGUMENT, "batch function"}, {RILL_ERR_ARGUMENT, "context"},
                            {RILL_ERR_ARGUMENT, "no type has"});
    if (which == 0) d->batch[RILL_ISA_PORTABLE] = NULL;
    if (which == 1) d->context_size = SIZE_MAX;
    if (which == 2) d->input = d->output = (rill_type){0};
    return d;
}

const void *kernel(const void *good) {
    return NEEDED(optional(good));
}

rill_type type(rill_type good) {
    const rill_type types[] = {good,
                               {0},
                               {RILL_F64, 4, 4},
                               {(rill_kind)INT32_MAX, 8, 8},
                               {RILL_RECORD, 3, 6},
                               {RILL_RECORD, 1, SIZE_MAX},
                               {RILL_RECORD, 8192, 8192}};
    const fault absurd = {RILL_ERR_ARGUMENT, "no type has"};
    const fault huge = {RILL_ERR_LIMIT, "past the limit"};
    return types[1 + SPOIL(absurd, absurd, absurd, absurd, huge, huge)];
}

size_t size(size_t good) {
    const size_t sizes[] = {good, 0, SIZE_MAX};
    const fault wrong = {RILL_ERR_TYPE, "result has"};
    return sizes[1 + SPOIL(wrong, wrong)];
}
