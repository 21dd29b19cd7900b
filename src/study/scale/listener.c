/* The tool never calls setlocale, so a pattern matches bytes, and numbers have a decimal point. */
#include "study/scale/listener.h"

#include "tool/hash.h"
#include "tool/output.h"
#include "tool/quote.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_SECONDS 1e-12 /* the range that rill plot reads */
#define MOST_SECONDS 1e12

enum { TAIL_LINES = 10 };

bool scale_compile_pattern(const char *text, regex_t *out) {
    const int error = regcomp(out, text, REG_EXTENDED);
    if (!error && out->re_nsub) return true;
    char cause[128] = "it has no group in parentheses";
    if (error)
        (void)regerror(error, out, cause, sizeof cause);
    else
        regfree(out);
    return !cli_wrong_call(&cli_scale,
                           "--time-from takes an extended regular expression such as "
                           "'took (.*) s', not '%s': %s",
                           text, cause);
}

void scale_listen(scale_listener *listener, const regex_t *pattern) {
    *listener = (scale_listener){.pattern = pattern,
                                 .hash = CLI_HASH_START,
                                 .hash_before_line = CLI_HASH_START,
                                 .seconds = NAN};
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

/* Whether a number goes on over the boundary before `at`: digits on both sides, with at most a mark
 * or the start of an exponent between them. A comma may be that mark, unless there is a point. */
static bool cuts_number(const char *line, const char *at, bool has_point) {
    const char *const marks = has_point ? "." : ".,";
    const char *left = at;
    if (left > line && is_one_of(left[-1], "+-")) left--;
    if (left > line && (is_one_of(left[-1], "eEdD") || is_one_of(left[-1], marks))) left--;
    if (left == line || !isdigit((unsigned char)left[-1])) return false;
    const char *right = left;
    if (is_one_of(*right, "eEdD"))
        right += 1 + is_one_of(right[1], "+-");
    else if (is_one_of(*right, marks))
        right++;
    return isdigit((unsigned char)*right);
}

/* Also as Fortran prints it, with D before the exponent. NaN if it is no decimal number. */
static double read_number(const char *text) {
    char copy[64], *end;
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy) return NAN;
    char *const d = strpbrk(copy, "dD");
    if (d) *d = 'e';
    const double x = strtod(copy, &end);
    return end == copy || *end || strpbrk(copy, "xX") ? NAN : x;
}

static bool take_time(scale_listener *listener, const char *line, regmatch_t group) {
    const char *first = line, *end = line;
    if (group.rm_so >= 0) first += group.rm_so, end += group.rm_eo;
    while (first < end && isblank((unsigned char)*first)) first++;
    while (first < end && isblank((unsigned char)end[-1])) end--;
    char text[SCALE_LINE_BYTES + 1];
    (void)snprintf(text, sizeof text, "%.*s", (int)(end - first), first);
    const double seconds = read_number(text);
    const bool valid = seconds >= 0 && seconds <= MOST_SECONDS, has_point = strchr(text, '.');
    const bool negated =
        first > line && first[-1] == '-' && (first - 1 == line || is_one_of(first[-2], " \t=:("));
    if (valid && !negated && !cuts_number(line, first, has_point) &&
        !cuts_number(line, end, has_point)) {
        listener->seconds = fmax(listener->seconds, seconds);
        return true;
    }
    (void)fputs("rill: --time-from found '", stderr);
    (void)cli_quote_terminal(stderr, text);
    (void)fprintf(stderr, "', which is %s, in this line:\n  ",
                  valid ? "only part of a number" : "not a number of seconds such as 1.5");
    (void)cli_quote_terminal(stderr, line);
    (void)fputc('\n', stderr);
    return false;
}

static bool end_line(scale_listener *listener, scale_line *line, char ending) {
    const size_t length = line->length;
    const bool rest_of_crlf = !length && line->ending == '\r' && ending == '\n';
    line->length = 0;
    line->ending = ending;
    if (rest_of_crlf) return true;
    line->timed = false;
    listener->skipped_a_line |= length > SCALE_LINE_BYTES;
    if (!length || length > SCALE_LINE_BYTES) return true;
    line->text[length] = '\0';
    regmatch_t match[2];
    line->timed = regexec(listener->pattern, line->text, 2, match, 0) == 0;
    return !line->timed || take_time(listener, line->text, match[1]);
}

static bool end_output_line(scale_listener *listener, char ending) {
    const bool empty = !listener->output.length;
    if (!end_line(listener, &listener->output, ending)) return false;
    if (listener->output.timed) listener->hash = listener->hash_before_line;
    listener->hash_before_line = listener->hash;
    listener->has_results |= !empty && !listener->output.timed;
    return true;
}

/* False at a line's end. A NUL would hide the rest of its line, so it counts as a space. */
static bool extend(scale_line *line, char c) {
    if (c == '\n' || c == '\r') return false;
    if (line->length < SCALE_LINE_BYTES) line->text[line->length] = (char)(c ? c : ' ');
    line->length++;
    return true;
}

bool scale_hear_output(void *listener, const void *bytes, size_t n) {
    scale_listener *const l = listener;
    for (const char *c = bytes; n--; c++) {
        l->hash = cli_hash(l->hash, c, 1);
        if (!l->pattern) continue;
        l->tail[l->bytes++ % SCALE_TAIL_BYTES] = *c;
        if (!extend(&l->output, *c) && !end_output_line(l, *c)) return false;
    }
    return true;
}

bool scale_hear_errors(void *listener, const void *bytes, size_t n) {
    scale_listener *const l = listener;
    (void)fwrite(bytes, 1, n, stderr);
    for (const char *c = bytes; n--; c++)
        if (!extend(&l->errors, *c) && !end_line(l, &l->errors, *c)) return false;
    return true;
}

static void show_tail(const scale_listener *listener) {
    const size_t n = listener->bytes < SCALE_TAIL_BYTES ? listener->bytes : SCALE_TAIL_BYTES;
    char text[SCALE_TAIL_BYTES + 1] = {0};
    for (size_t i = 0; i < n; i++) {
        const char c = listener->tail[(listener->bytes - n + i) % SCALE_TAIL_BYTES];
        text[i] = (char)(c ? c : ' ');
    }
    const char *lines[TAIL_LINES];
    size_t count = 0;
    for (char *rest = NULL, *line = strtok_r(text, "\r\n", &rest); line;
         line = strtok_r(NULL, "\r\n", &rest))
        lines[count++ % TAIL_LINES] = line;
    (void)fprintf(stderr, "Its standard output %s\n", count ? "ended with:" : "was empty.");
    for (size_t i = count < TAIL_LINES ? 0 : count - TAIL_LINES; i < count; i++) {
        (void)fputs("  ", stderr);
        (void)cli_quote_terminal(stderr, lines[i % TAIL_LINES]);
        (void)fputc('\n', stderr);
    }
}

bool scale_heard_time(scale_listener *listener) {
    if (listener->errors.length) (void)fputc('\n', stderr);
    if (!end_output_line(listener, '\0') || !end_line(listener, &listener->errors, '\0'))
        return false;
    if (listener->seconds >= LEAST_SECONDS) return true;
    if (!isnan(listener->seconds)) {
        (void)fprintf(stderr,
                      "rill: --time-from found a time of %g seconds. Print more digits, or give "
                      "the command more work\n",
                      listener->seconds);
        return false;
    }
    (void)fputs("rill: --time-from matches no line that the command printed. ", stderr);
    if (listener->skipped_a_line)
        (void)fprintf(stderr, "Lines over %d bytes are not searched. ", SCALE_LINE_BYTES);
    show_tail(listener);
    return false;
}
