/* The tool never calls setlocale, so numbers always have a decimal point. */
#include "study/scale/journal.h"

#include "base/text.h"
#include "study/scale/machine.h"
#include "tool/quote.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <rill.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static const char header[] =
    "format,study,host,workload,variant,mode,binding,placement,size,threads,cpus,oversubscribed,"
    "repetition,seconds,elements,bytes,gb_per_second,bits,home_share,job_id,compiler,isa,version,"
    "ranks\n";

static bool fail(const scale_journal *journal, const char *cause) {
    (void)fprintf(stderr, "rill: cannot write %s: %s\n", journal->path, cause);
    return false;
}

static bool create(scale_journal *journal) {
    journal->fd = open(journal->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    journal->created = journal->fd >= 0;
    return journal->created;
}

/* The lock stops two studies from sharing a file while it is still empty. */
static bool is_taken(int fd) {
    struct stat file;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    return file.st_size > 0 || (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK);
}

bool scale_journal_open(scale_journal *journal, const char *path, uint32_t cpus) {
    *journal = (scale_journal){.cpus = cpus};
    if (snprintf(journal->path, PATH_MAX, "%s", path ? path : "study.csv") >= PATH_MAX)
        return fail(journal, strerror(ENAMETOOLONG));
    for (unsigned n = 2; !create(journal) && errno == EEXIST && !path; n++)
        (void)snprintf(journal->path, PATH_MAX, "study-%u.csv", n);
    if (journal->fd < 0 && errno == EEXIST) journal->fd = open(journal->path, O_WRONLY | O_CLOEXEC);
    if (journal->fd < 0) return fail(journal, strerror(errno));
    if (!is_taken(journal->fd)) return true;
    (void)close(journal->fd);
    return fail(journal, "it is already there. Remove it, or give --output another name");
}

static void put_text(FILE *out, const char *text) {
    (void)fputc(',', out);
    cli_quote_csv(out, text);
}

static void put_row(FILE *out, const scale_row *row, uint32_t cpus) {
    (void)fprintf(out, "%d", row->ranks > 1 ? SCALE_FORMAT : 1);
    for (int name = 0; name < SCALE_NAMES; name++) put_text(out, row->names[name]);
    (void)fprintf(out, ",%" PRIu64 ",%" PRIu32 ",%" PRIu32 ",%d,%" PRIu32 ",%.9g,", row->size,
                  row->threads, cpus, row->oversubscribed, row->repetition, row->seconds);
    if (row->bytes)
        (void)fprintf(out, "%" PRIu64 ",%" PRIu64 ",%.6g", row->elements, row->bytes,
                      (double)row->bytes / row->seconds * 1e-9);
    else
        (void)fputs(",,", out);
    (void)fprintf(out, ",0x%016" PRIx64 ",", row->bits);
    if (!isnan(row->home_share)) (void)fprintf(out, "%.4f", row->home_share);
    put_text(out, scale_job_id());
    put_text(out, COMPILER);
    put_text(out, rill_isa_name(rill_active_isa()));
    put_text(out, rill_version());
    (void)fprintf(out, ",%" PRIu32 "\n", row->ranks);
}

static bool append(scale_journal *journal, const char *text, size_t length) {
    for (size_t done = 0; done < length;) {
        const ssize_t n = write(journal->fd, text + done, length - done);
        if (n < 0) {
            (void)fail(journal, strerror(errno));
            if (done && ftruncate(journal->fd, journal->length) != 0)
                (void)fail(journal, "its last row is cut off");
            return false;
        }
        done += (size_t)n;
    }
    journal->length += (off_t)length;
    return true;
}

bool scale_journal_add(scale_journal *journal, const scale_row *row) {
    rill_text printed;
    FILE *const out = rill_text_open(&printed);
    if (!out) return scale_no_memory();
    if (!journal->length) (void)fputs(header, out);
    put_row(out, row, journal->cpus);
    char *const text = rill_text_close(&printed, out);
    const bool ok = text ? append(journal, text, printed.length) : scale_no_memory();
    free(text);
    return ok;
}

bool scale_journal_close(scale_journal *journal) {
    if (journal->created && !journal->length) (void)unlink(journal->path);
    return close(journal->fd) == 0 || fail(journal, strerror(errno));
}
