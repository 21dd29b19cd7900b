#include "study/plot/read.h"

#include "study/plot/csv.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <rill.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_MIB = 64 };
enum { FORMAT = SCALE_NAMES, SIZE, THREADS, OVERSUBSCRIBED, SECONDS, BYTES, REQUIRED };
enum { RANKS = REQUIRED, COLUMNS };

static const char *const columns[COLUMNS] = {
    "study",  "host", "workload", "variant",        "mode",    "binding", "placement",
    "format", "size", "threads",  "oversubscribed", "seconds", "bytes",   "ranks"};

typedef struct reader {
    const char *path;
    plot_csv csv;
    size_t at[COLUMNS];
    bool has_ranks; /* in the header */
    size_t width;   /* of the header; 0 before there is one */
} reader;

__attribute__((format(printf, 2, 3))) static bool refuse(const reader *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "rill: %s: ", r->path);
    if (r->csv.line) (void)fprintf(stderr, "line %zu: ", r->csv.line);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    return false;
}

/* The pages past the file's end are never touched, and so cost nothing. */
static bool load(const reader *r, char **text) {
    const size_t most = (size_t)MOST_MIB << 20;
    *text = calloc(most + 1, 1);
    if (!*text) return scale_no_memory(), false;
    FILE *const in = fopen(r->path, "rbe");
    if (!in) return refuse(r, "%s", strerror(errno));
    const size_t n = fread(*text, 1, most + 1, in);
    const int error = ferror(in) ? errno : 0;
    (void)fclose(in);
    if (error) return refuse(r, "%s", strerror(error));
    if (n > most) return refuse(r, "it is larger than the limit of %d MiB", MOST_MIB);
    return strlen(*text) == n ||
           refuse(r, "it has NUL bytes, as UTF-16 and workbooks do. Save it as CSV in UTF-8");
}

/* Whichever of comma, semicolon and tab is next to the name of a column that every study has. */
static char find_separator(const char *text) {
    for (const char *name = text; (name = strcasestr(name, columns[OVERSUBSCRIBED])); name++) {
        const char *after = name + strlen(columns[OVERSUBSCRIBED]), *before = name;
        after += strspn(after, "\" ");
        while (before > text && strchr("\" ", before[-1])) before--;
        if (*after && strchr(",;\t", *after)) return *after;
        if (before > text && strchr(",;\t", before[-1])) return before[-1];
    }
    return ',';
}

static size_t count_cells(const plot_csv *csv, const char *text, size_t *at) {
    size_t count = 0;
    for (size_t i = 0; i < csv->count; i++)
        if (strcasecmp(csv->cells[i], text) == 0) *at = i, count++;
    return count;
}

static bool is_header(const plot_csv *csv) {
    size_t at, known = 0;
    for (int c = 0; c < REQUIRED; c++) known += count_cells(csv, columns[c], &at) > 0;
    return known > REQUIRED / 2;
}

static bool read_header(reader *r) {
    for (int c = 0; c < COLUMNS; c++) {
        const size_t count = count_cells(&r->csv, columns[c], &r->at[c]);
        if (c == RANKS) r->has_ranks = count > 0;
        if (count > 1 || (!count && c < REQUIRED))
            return refuse(r, "the header has %s column '%s'", count ? "more than one" : "no",
                          columns[c]);
    }
    r->width = r->csv.count;
    /* Rows that end in ranks may be joined to a study that has none, without their header. */
    if (!r->has_ranks) {
        size_t version;
        const bool ends = count_cells(&r->csv, "version", &version) == 1 &&
                          (version + 1 == r->width || !*r->csv.cells[version + 1]);
        r->at[RANKS] = ends ? version + 1 : SIZE_MAX;
    }
    return true;
}

static char *cell(const reader *r, int column) {
    return r->csv.cells[r->at[column]];
}

/* A comma is a decimal mark only where it does not separate cells. NaN if there is no number. */
static double number(const reader *r, int column) {
    char text[64], *end;
    if (snprintf(text, sizeof text, "%s", cell(r, column)) >= (int)sizeof text) return NAN;
    char *const comma = strchr(text, ',');
    if (comma && r->csv.separator != ',') *comma = '.';
    const double x = strtod(text, &end);
    return end == text || *end ? NAN : x;
}

/* 512.000 may be half a million. */
static bool read_whole(const reader *r, int column, double least, double most, uint64_t *out) {
    const char *const mark = strpbrk(cell(r, column), ".,");
    const double x = number(r, column);
    if (!(x >= least && x <= most) || x != floor(x) || (mark && strcmp(mark + 1, "000") == 0))
        return refuse(
            r,
            "%s is '%.40s', and must be a whole number from %.7g to %.7g, with no thousands "
            "separators",
            columns[column], cell(r, column), least, most);
    *out = (uint64_t)x;
    return true;
}

static bool read_names(const reader *r, scale_row *row) {
    for (int name = 0; name < SCALE_NAMES; name++) {
        char *const text = cell(r, name);
        if (!*text && name != SCALE_HOST) return refuse(r, "%s is empty", columns[name]);
        for (char *c = text; name >= SCALE_VARIANT && *c; c++)
            *c = (char)tolower((unsigned char)*c);
        row->names[name] = text + (*text == '\'');
    }
    if (scale_row_is(row, SCALE_MODE, "strong") || scale_row_is(row, SCALE_MODE, "weak"))
        return true;
    return refuse(r, "mode is '%.40s', and must be strong or weak", cell(r, SCALE_MODE));
}

/* Rows of several ranks have format 2, so that none passes for one rank when its cell is lost. */
static bool read_ranks(const reader *r, uint64_t *ranks) {
    const bool several = number(r, FORMAT) > 1;
    if ((several || r->has_ranks) && r->at[RANKS] < r->csv.count && *cell(r, RANKS))
        return read_whole(r, RANKS, 1, SCALE_MOST_RANKS, ranks);
    return !several || refuse(r, "ranks is missing, which a row of format 2 must have");
}

static bool read_row(const reader *r, scale_rows *rows) {
    scale_row row = {.seconds = number(r, SECONDS)};
    uint64_t ranks = 1, threads = 0, oversubscribed = 0;
    const double format = number(r, FORMAT);
    if (!(format >= 1 && format <= SCALE_FORMAT) || format != floor(format))
        return refuse(r, "format is '%.40s', and this rill reads formats 1 to %d", cell(r, FORMAT),
                      SCALE_FORMAT);
    if (!(row.seconds >= 1e-12 && row.seconds <= 1e12))
        return refuse(r, "seconds is '%.40s', and must be a positive number such as 0.25",
                      cell(r, SECONDS));
    if (!read_names(r, &row) || !read_ranks(r, &ranks) ||
        !read_whole(r, SIZE, 1, 1e15, &row.size) ||
        !read_whole(r, THREADS, 1, RILL_MAX_THREADS, &threads) ||
        !read_whole(r, OVERSUBSCRIBED, 0, 1, &oversubscribed) ||
        (*cell(r, BYTES) && !read_whole(r, BYTES, 0, 1e18, &row.bytes)))
        return false;
    row.ranks = (uint32_t)ranks;
    row.threads = (uint32_t)threads;
    row.oversubscribed = oversubscribed;
    return scale_rows_add(rows, &row);
}

/* Under one header, rows may differ in whether they end in ranks. */
static bool has_all_cells(const reader *r) {
    const size_t count = r->csv.count, ranks = r->at[RANKS];
    return count == r->width || (ranks == r->width && count == ranks + 1) ||
           (ranks == r->width - 1 && count == ranks);
}

/* Whatever is above the first header is a title. */
static bool read_record(reader *r, scale_rows *rows) {
    const plot_csv *const csv = &r->csv;
    size_t at;
    if (csv->count > PLOT_MOST_CELLS) return refuse(r, "more than %d columns", PLOT_MOST_CELLS);
    if (count_cells(csv, "", &at) == csv->count) return true;
    if (csv->unclosed && csv->next_line > csv->line)
        return refuse(r, "a quotation is never closed");
    if (r->width && !csv->ended && ((csv->count < r->width && !has_all_cells(r)) || csv->unclosed))
        return !refuse(r, "the last row is cut off, and is left out");
    if (is_header(csv) && (!r->width || count_cells(csv, columns[FORMAT], &at)))
        return read_header(r);
    if (!r->width) return true;
    if (!has_all_cells(r))
        return refuse(r, "%zu cells, where the header has %zu. Remove the row if it was cut off",
                      csv->count, r->width);
    /* 2 may be the start of 24. */
    if (!csv->ended && csv->count - 1 <= r->at[RANKS] && number(r, FORMAT) == 2)
        return !refuse(r, "the last row is left out, as its ranks may be cut off. End its line if "
                          "it is whole");
    return read_row(r, rows);
}

bool plot_read(const char *path, scale_rows *rows, char **text) {
    reader r = {.path = path};
    if (!load(&r, text)) return false;
    r.csv.next = *text;
    r.csv.separator = find_separator(*text);
    const size_t before = rows->count;
    while (*r.csv.next) {
        plot_csv_read(&r.csv);
        if (!read_record(&r, rows)) return false;
    }
    r.csv.line = 0;
    if (!r.width)
        return refuse(&r, "found no header of a study, with columns such as threads and seconds "
                          "between commas, semicolons or tabs");
    return rows->count > before || refuse(&r, "it has no measurements");
}
