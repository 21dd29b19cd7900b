/* Reading saved parts. All are checked before any is merged, and only one is in memory at a time.
 */
#include "base/memory.h"
#include "base/type.h"
#include "io/partial.h"
#include "io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct part {
    uint8_t *bytes;
    rill_part_head head;
    rill_decoder state;
} part;

static rill_status unreadable(void) {
    char cause[128];
    (void)rill_fail(RILL_ERR_IO, "cannot be read: %s", strerror_r(errno, cause, sizeof cause));
    return RILL_ERR_IO;
}

static rill_status read_all(int fd, uint8_t *to, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(fd, to + done, size - done, (off_t)done);
        if (got < 0 && errno != EINTR) return unreadable();
        if (got == 0) return rill_fail(RILL_ERR_IO, "shrank while it was read");
        if (got > 0) done += (size_t)got;
    }
    return RILL_OK;
}

static rill_status read_opened(int fd, part *p) {
    struct stat file;
    uint8_t prefix[RILL_PART_PREFIX];
    if (fstat(fd, &file) != 0) return unreadable();
    if (!S_ISREG(file.st_mode)) return rill_fail(RILL_ERR_IO, "is not a regular file");
    const size_t size = (size_t)file.st_size;
    const size_t available = rill_least(size, sizeof prefix);
    rill_status status = read_all(fd, prefix, available);
    if (!status) status = rill_part_check_prefix(prefix, available, size);
    if (status) return status;
    p->bytes = rill_malloc(size, 1);
    status = p->bytes ? read_all(fd, p->bytes, size) : RILL_ERR_NO_MEMORY;
    return status ? status : rill_part_open(p->bytes, size, &p->head, &p->state);
}

static rill_status about(const char *path, rill_status status) {
    return status ? rill_fail(status, "%s: %s", path, rill_last_error()) : RILL_OK;
}

/* The caller frees p->bytes, whether or not this succeeds. */
static rill_status read_part(const char *path, part *p) {
    *p = (part){.head.label = ""};
    if (!path) return rill_fail(RILL_ERR_ARGUMENT, "a part's path is null");
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const rill_status status = fd < 0 ? unreadable() : read_opened(fd, p);
    if (fd >= 0) (void)close(fd);
    return about(path, status);
}

/* A part's head, with a label of its own. */
typedef struct model {
    const char *path;
    rill_part_head head;
    char *label;
} model;

static rill_status keep_head(const char *path, const rill_part_head *head, model *m) {
    char *const copy = rill_calloc(head->label_length + 1, 1);
    if (!copy) return RILL_ERR_NO_MEMORY;
    free(m->label);
    *m = (model){path, *head, copy};
    m->head.label = memcpy(copy, head->label, head->label_length);
    return RILL_OK;
}

/* Checks a part, and keeps only its head. The caller frees m->label. */
static rill_status read_head(const char *path, model *m) {
    part p;
    rill_status status = read_part(path, &p);
    if (!status) status = keep_head(path, &p.head, m);
    free(p.bytes);
    return status;
}

rill_status rill_part_label(const char *path, char **label) {
    if (!label) return rill_fail(RILL_ERR_ARGUMENT, "the place for the label is null");
    model m = {0};
    const rill_status status = read_head(path, &m);
    if (m.label) *label = m.label;
    return status;
}

/* A label's length without its notes, which are the part's own. */
static size_t compared_length(const rill_part_head *head) {
    static const char notes[] = "\fnotes\n";
    const char *const last = memrchr(head->label, *notes, head->label_length);
    const size_t at = last ? (size_t)(last - head->label) : head->label_length;
    const bool noted = head->label_length - at >= strlen(notes) &&
                       memcmp(head->label + at, notes, strlen(notes)) == 0;
    return noted ? at : head->label_length;
}

static bool labels_agree(const rill_part_head *a, const rill_part_head *b) {
    const size_t of_a = compared_length(a);
    const size_t of_b = compared_length(b);
    const size_t common = rill_least(of_a, of_b);
    return memcmp(a->label, b->label, common) == 0 &&
           (of_a == of_b || (of_a > of_b ? a : b)->label[common] == '\f');
}

static rill_status check_same_job(const char *path, const rill_part_head *a, const char *other_path,
                                  const rill_part_head *b) {
    const char *const difference = !labels_agree(a, b)                 ? "label"
                                   : a->shard.count != b->shard.count  ? "number of shards"
                                   : a->shard.whole != b->shard.whole  ? "number of elements"
                                   : !rill_same_type(a->type, b->type) ? "element type"
                                                                       : NULL;
    if (!difference) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT, "%s: is of another job than %s: the %s differs", path,
                     other_path, difference);
}

typedef struct entry {
    uint64_t shard;
    size_t given; /* its place among the paths */
} entry;

static int by_shard(const void *left, const void *right) {
    const entry *const a = left;
    const entry *const b = right;
    if (a->shard != b->shard) return a->shard < b->shard ? -1 : 1;
    return (a->given > b->given) - (a->given < b->given);
}

static rill_status check_complete(const char *const *paths, const entry *sorted, size_t n,
                                  uint64_t shards) {
    for (size_t i = 1; i < n; i++)
        if (sorted[i].shard == sorted[i - 1].shard)
            return rill_fail(
                RILL_ERR_FORMAT, "%s: is a duplicate of %s: both hold shard %" PRIu64 "/%" PRIu64,
                paths[sorted[i].given], paths[sorted[i - 1].given], sorted[i].shard, shards);
    if (n == shards) return RILL_OK;
    size_t gap = 0;
    while (gap < n && sorted[gap].shard == gap) gap++;
    return rill_fail(RILL_ERR_FORMAT,
                     "shard %zu/%" PRIu64 " is missing: %zu of the job's %" PRIu64
                     " parts were given",
                     gap, shards, n, shards);
}

/* Reads paths[given], which must belong with the model, and adds it if there is a partial. The
 * model has the longest label so far, since labels that agree with that one agree with each other.
 */
static rill_status visit(const char *const *paths, entry *e, model *m, rill_partial *into) {
    const char *const path = paths[e->given];
    part p;
    rill_status status = read_part(path, &p);
    if (!status) status = check_same_job(path, &p.head, m->path, &m->head);
    if (!status && compared_length(&p.head) > compared_length(&m->head))
        status = keep_head(path, &p.head, m);
    if (!status && into && p.head.shard.index != e->shard)
        status = rill_fail(RILL_ERR_IO, "%s: changed during the merge", path);
    if (!status && into) status = about(path, rill_partial_add(into, &p.head, &p.state));
    e->shard = p.head.shard.index;
    free(p.bytes);
    return status;
}

static rill_status merge(const char *const *paths, size_t n, model *m, rill_partial *into) {
    entry *const order = rill_calloc(n, sizeof *order);
    if (!order) return RILL_ERR_NO_MEMORY;
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) {
        order[i].given = i;
        status = visit(paths, &order[i], m, NULL);
    }
    qsort(order, n, sizeof *order, by_shard);
    if (!status) status = check_complete(paths, order, n, m->head.shard.count);
    for (size_t i = 0; i < n && !status; i++) status = visit(paths, &order[i], m, into);
    into->shard.whole = m->head.shard.whole;
    free(order);
    return status;
}

rill_status rill_merge_parts(const char *const *paths, size_t n, rill_collector *c,
                             rill_partial **out) {
    if (!out) {
        rill_collector_free(c);
        return rill_fail(RILL_ERR_ARGUMENT, "the place for the partial result is null");
    }
    model m = {.head.label = ""};
    rill_partial *partial = NULL;
    rill_status status = rill_paths_check(paths, n);
    if (!status) status = read_head(paths[0], &m);
    if (status)
        rill_collector_free(c);
    else
        status = rill_partial_new(c, m.head.type, &partial);
    if (partial) status = merge(paths, n, &m, partial);
    free(m.label);
    if (status)
        rill_partial_free(partial);
    else
        *out = partial;
    return status;
}
