#include "tool/notes.h"

#include "tool/files.h"
#include "tool/hash.h"
#include "tool/ledger.h"
#include "tool/ranks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* rill_merge_parts does not compare what follows it. */
static const char annex[] = "\fnotes\n";

enum { TIME_SIZE = 64, RANK_SIZE = 32 };

rill_status cli_notes_add(cli_notes *notes, const char *path) {
    if (notes->count == notes->capacity) {
        const size_t capacity = 2 * notes->capacity + 1;
        cli_noted_file *const grown = reallocarray(notes->items, capacity, sizeof *grown);
        if (!grown) return rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
        *notes = (cli_notes){grown, notes->count, capacity};
    }
    cli_noted_file note = {.path = path};
    const rill_status status = cli_sight(path, &note.seen);
    if (!status) notes->items[notes->count++] = note;
    return status;
}

void cli_notes_free(cli_notes *notes) {
    free(notes->items);
    *notes = (cli_notes){0};
}

void cli_notes_write(FILE *out, const cli_notes *notes) {
    (void)fputs(annex, out);
    for (size_t i = 0; i < notes->count; i++) {
        const cli_sighting *const s = &notes->items[i].seen;
        (void)fprintf(out, "%016" PRIx64 " %016" PRIx64 " %" PRId64 " %" PRIu64 " ",
                      s->identity[CLI_BY_PLACE], s->identity[CLI_BY_INODE], s->modified.seconds,
                      s->modified.nanoseconds);
        cli_word_write(out, notes->items[i].path);
        (void)fputc('\n', out);
    }
}

/* The path is null if the line is damaged. */
static cli_noted_file read_note(char *line) {
    cli_noted_file note = {0};
    note.seen.identity[CLI_BY_PLACE] = strtoull(line, &line, 16);
    note.seen.identity[CLI_BY_INODE] = strtoull(line, &line, 16);
    note.seen.modified.seconds = strtoll(line, &line, 10);
    note.seen.modified.nanoseconds = strtoull(line, &line, 10);
    if (*line++ == ' ') note.path = cli_word_read(&line);
    return note;
}

char *cli_notes_cut(char *label) {
    char *const start = strrchr(label, *annex);
    if (!start || strncmp(start, annex, strlen(annex)) != 0) return NULL;
    *start = '\0';
    return start + strlen(annex);
}

static const char *spell(cli_time t, char out[TIME_SIZE]) {
    struct tm date;
    size_t n = gmtime_r(&(time_t){t.seconds}, &date) ? strftime(out, TIME_SIZE, "%F %T", &date) : 0;
    if (!n) n = (size_t)snprintf(out, TIME_SIZE, "@%" PRId64, t.seconds);
    (void)snprintf(out + n, TIME_SIZE - n, ".%09" PRIu64 " UTC", t.nanoseconds);
    return out;
}

static rill_status refuse(const char *path, const char *one, cli_time first, const char *other,
                          cli_time second, const char *remedy) {
    return rill_fail(RILL_ERR_FORMAT,
                     "%s: has changed: %s saw it as modified at %s, and %s at %s; %s, or give "
                     "--ignore-times if its values are the same",
                     path, one, spell(first, (char[TIME_SIZE]){0}), other,
                     spell(second, (char[TIME_SIZE]){0}), remedy);
}

static rill_status enter_part(cli_ledger *ledger, const char *const *paths, size_t part,
                              char *lines) {
    for (size_t n = 0; lines && *lines; n++) {
        const cli_noted_file note = read_note(strsep(&lines, "\n"));
        if (!note.path)
            return rill_fail(RILL_ERR_FORMAT, "%s: its notes on files are damaged", paths[part]);
        cli_testimony other;
        const rill_status status = cli_ledger_enter(ledger, n, &note.seen, part, &other);
        if (status == RILL_ERR_FORMAT)
            return refuse(note.path, paths[other.witness], other.modified, paths[part],
                          note.seen.modified, "save the stale parts again");
        if (status) return status;
    }
    return RILL_OK;
}

rill_status cli_notes_compare_parts(const char *const *paths, size_t n) {
    cli_ledger ledger = {0};
    char *job = NULL; /* the first label that had notes */
    rill_status status = RILL_OK;
    for (size_t part = 0; part < n && !status; part++) {
        char *label = NULL;
        status = rill_part_label(paths[part], &label);
        char *const lines = status ? NULL : cli_notes_cut(label);
        if (lines && !job) job = label;
        if (lines && strcmp(job, label) == 0) status = enter_part(&ledger, paths, part, lines);
        if (label != job) free(label);
    }
    free(job);
    cli_ledger_free(&ledger);
    return status;
}

static const char *name_rank(size_t rank, char out[RANK_SIZE]) {
    (void)snprintf(out, RANK_SIZE, "rank %zu", rank);
    return out;
}

static rill_status enter_ranks(const char *path, const cli_sighting *all) {
    cli_ledger ledger = {0};
    rill_status status = RILL_OK;
    for (size_t rank = 0; rank < cli_rank_count() && !status; rank++) {
        cli_testimony other;
        status = cli_ledger_enter(&ledger, 0, &all[rank], rank, &other);
        if (status == RILL_ERR_FORMAT)
            status = refuse(path, name_rank(other.witness, (char[RANK_SIZE]){0}), other.modified,
                            name_rank(rank, (char[RANK_SIZE]){0}), all[rank].modified, "run again");
    }
    cli_ledger_free(&ledger);
    return status;
}

/* Collective. On a shared file system all ranks usually have the same times, and this is all. */
static rill_status need_comparing(const cli_notes *notes, bool *out) {
    struct digest {
        uint64_t count;
        uint64_t times;
    } own = {notes->count, CLI_HASH_START};
    for (size_t i = 0; i < notes->count; i++)
        own.times = cli_hash(own.times, &notes->items[i].seen.modified, sizeof(cli_time));
    char *bytes;
    const rill_status status = cli_ranks_gather(RILL_OK, &own, sizeof own, &bytes, &(size_t){0});
    const struct digest *const all = (const void *)bytes;
    bool as_many = true;
    bool differ = false;
    for (size_t rank = 0; !status && rank < cli_rank_count(); rank++) {
        as_many &= all[rank].count == own.count;
        differ |= all[rank].times != own.times;
    }
    free(bytes);
    *out = as_many && differ;
    return status;
}

/* A file at a time, so that no rank holds the notes of all. */
rill_status cli_notes_compare_ranks(const cli_notes *notes) {
    bool needed;
    rill_status status = need_comparing(notes, &needed);
    for (size_t i = 0; needed && i < notes->count && !status; i++) {
        const cli_noted_file *const note = &notes->items[i];
        char *all;
        status = cli_ranks_gather(RILL_OK, &note->seen, sizeof note->seen, &all, &(size_t){0});
        if (!status) status = cli_ranks_agree(enter_ranks(note->path, (const void *)all));
        free(all);
    }
    return status;
}
