#include "cli/reduce/calendar.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define SECOND 1e9L
#define DAY (86400 * SECOND)

typedef enum calendar { MIXED, GREGORIAN, JULIAN, DAYS_365, DAYS_366, DAYS_360, OTHER } calendar;

typedef struct moment {
    int64_t year;
    int64_t month;
    int64_t day;
    long double time; /* nanoseconds since that day's midnight in UTC */
} moment;

/* A time t becomes (t * step + shift) / new_step. All three are in nanoseconds. */
typedef struct rebasing {
    long double step;
    long double shift;
    long double new_step;
} rebasing;

static const char spaces[] = " \t\r\n";

static const char *past_spaces(const char *text) {
    return text + strspn(text, spaces);
}

/* Whether the n characters are one of the words of the list, in either case. */
static bool is_among(const char *word, size_t n, const char *list) {
    for (size_t length; (length = strcspn(list, " ")); list = past_spaces(list + length))
        if (length == n && strncasecmp(word, list, n) == 0) return true;
    return false;
}

static const char *calendar_name(reduce_clock clock) {
    return clock.calendar && *past_spaces(clock.calendar) ? past_spaces(clock.calendar)
                                                          : "standard";
}

static calendar calendar_of(const char *name) {
    static const char *const names[OTHER] = {
        "standard gregorian",     "proleptic_gregorian", "julian",
        "noleap no_leap 365_day", "all_leap 366_day",    "360_day"};
    for (size_t c = 0; c < OTHER; c++)
        if (is_among(name, strcspn(name, spaces), names[c])) return (calendar)c;
    return OTHER;
}

/* 0 if it is unknown, or has no one length. */
static long double step_of(const char *units, calendar c) {
    static const struct {
        const char *names;
        long double length;
    } steps[] = {
        {"nanoseconds nanosecond nsec ns", 1},
        {"microseconds microsecond microsecs usec us", 1e3L},
        {"milliseconds millisecond millisecs msecs msec ms", 1e6L},
        {"seconds second secs sec s", SECOND},
        {"minutes minute mins min", 60 * SECOND},
        {"hours hour hrs hr h", 3600 * SECOND},
        {"days day d", DAY},
        {"weeks week", 7 * DAY},
        {"common_years common_year", 365 * DAY},
    };
    const char *const word = past_spaces(units);
    const size_t n = strcspn(word, spaces);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        if (is_among(word, n, steps[i].names)) return steps[i].length;
    return c == DAYS_360 && is_among(word, n, "months month") ? 30 * DAY : 0;
}

static const char *origin_in(const char *units) {
    const char *word = past_spaces(units);
    word = past_spaces(word + strcspn(word, spaces));
    const size_t n = strcspn(word, spaces);
    return is_among(word, n, "since after from ref") ? past_spaces(word + n) : NULL;
}

bool reduce_units_are_time(const char *units) {
    return units && origin_in(units);
}

/* Takes up to `most` digits, and returns how many there were. */
static int take_digits(const char **at, int most, int64_t *out) {
    int n = 0;
    if (isdigit((unsigned char)**at)) *out = 0;
    for (; n < most && isdigit((unsigned char)**at); n++) *out = *out * 10 + (*(*at)++ - '0');
    return n;
}

static bool take(const char **at, char c) {
    if (toupper((unsigned char)**at) != c) return false;
    ++*at;
    return true;
}

/* 2001-01-31, 2001-1-31, 2001-01, 2001 or 20010131. */
static bool take_date(const char **at, moment *m) {
    const bool negative = take(at, '-');
    const int digits = take_digits(at, 9, &m->year);
    if (digits == 8 && **at != '-')
        *m = (moment){m->year / 10000, m->year / 100 % 100, m->year % 100, 0};
    else if (!digits || (digits > 4 && **at != '-'))
        return false;
    if (negative) m->year = -m->year;
    if (take(at, '-') && !take_digits(at, 2, &m->month)) return false;
    return !take(at, '-') || take_digits(at, 2, &m->day);
}

/* 6, 6:30, 06:30:00.5, 0630 or 063000. */
static bool take_time(const char **at, long double *out) {
    int64_t clock[3] = {0};
    int64_t fraction = 0;
    if (!take_digits(at, 2, &clock[0])) return false;
    for (size_t k = 1; k < 3; k++) {
        const bool colon = take(at, ':');
        if (!take_digits(at, 2, &clock[k]) && colon) return false;
    }
    const int decimals = take(at, '.') ? take_digits(at, 18, &fraction) : 0;
    *out = (long double)(clock[0] * 3600 + clock[1] * 60 + clock[2]) * SECOND +
           (long double)fraction * SECOND / powl(10, decimals);
    return clock[1] < 60 && clock[2] < 60 && *out <= DAY;
}

static bool parse_origin(const char *at, moment *m) {
    *m = (moment){.month = 1, .day = 1};
    if (!take_date(&at, m)) return false;
    if (!take(&at, 'T') && !take(&at, '_')) at = past_spaces(at);
    if (isdigit((unsigned char)*at) && !take_time(&at, &m->time)) return false;
    at = past_spaces(at);
    const size_t n = strcspn(at, " \t\r\n+-");
    if (is_among(at, n, "Z UTC GMT UT")) at = past_spaces(at + n);
    const bool west = take(&at, '-');
    long double zone = 0;
    if ((west || take(&at, '+') || *at) && !take_time(&at, &zone)) return false;
    m->time += west ? zone : -zone;
    return !*past_spaces(at);
}

static int64_t floor_divide(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

/* The days before a year. Both real calendars count from one day. */
static int64_t year_start(int64_t year, calendar c) {
    const int64_t past = year - 1;
    const int64_t julian = past * 365 + floor_divide(past, 4);
    switch (c) {
    case JULIAN: return julian;
    case GREGORIAN: return julian - floor_divide(past, 100) + floor_divide(past, 400) + 2;
    default: return past * (c == DAYS_360 ? 360 : c == DAYS_365 ? 365 : 366);
    }
}

static int64_t month_length(int64_t year, int64_t month, calendar c) {
    static const int8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (c == DAYS_360) return 30;
    return lengths[month - 1] + (month == 2 && year_start(year + 1, c) - year_start(year, c) > 365);
}

/* False if the calendar has no such day. Programs disagree on the years before 1 of the mixed and
 * Julian calendars, so CF gives them none. */
static bool number_day(const moment *m, calendar c, int64_t *out) {
    const int64_t date = m->year * 10000 + m->month * 100 + m->day;
    if ((c == MIXED || c == JULIAN) && m->year < 1) return false;
    if (c == MIXED && date > 15821004 && date < 15821015) return false;
    if (c == MIXED) c = date < 15821015 ? JULIAN : GREGORIAN;
    if (m->month < 1 || m->month > 12 || m->day < 1) return false;
    *out = year_start(m->year, c) + m->day;
    for (int64_t month = 1; month < m->month; month++) *out += month_length(m->year, month, c);
    return m->day <= month_length(m->year, m->month, c);
}

static rill_status read_origin(reduce_clock clock, int64_t *day, long double *time) {
    const char *const units = clock.units;
    const calendar c = calendar_of(calendar_name(clock));
    moment m;
    if (!parse_origin(origin_in(units), &m))
        return rill_fail(RILL_ERR_FORMAT, "the date in '%s' is not like 2001-01-31 12:00:00",
                         units);
    *time = m.time;
    if (number_day(&m, c, day)) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT, "their calendar has no such date as in '%s'", units);
}

/* Also where the calendar is unknown or lacks the date, as year 0 of a climatology. */
static bool have_one_origin(const char *a, const char *b) {
    moment m;
    moment n;
    if (strcmp(origin_in(a), origin_in(b)) == 0) return true;
    return parse_origin(origin_in(a), &m) && parse_origin(origin_in(b), &n) && m.year == n.year &&
           m.month == n.month && m.day == n.day && m.time == n.time;
}

static bool have_one_step(const char *a, const char *b) {
    a = past_spaces(a);
    b = past_spaces(b);
    const size_t n = strcspn(a, spaces);
    return n == strcspn(b, spaces) && strncasecmp(a, b, n) == 0;
}

static rill_status find_shift(reduce_clock from, reduce_clock to, long double *out) {
    int64_t days[2] = {0};
    long double times[2] = {0};
    rill_status status = read_origin(from, &days[0], &times[0]);
    if (!status) status = read_origin(to, &days[1], &times[1]);
    *out = (long double)(days[0] - days[1]) * DAY + (times[0] - times[1]);
    return status;
}

static rill_status find_rebasing(reduce_clock from, reduce_clock to, rebasing *out) {
    const char *const name = calendar_name(from);
    const calendar c = calendar_of(name);
    const calendar wanted = calendar_of(calendar_name(to));
    /* These two name the same days, and since 1582 in the same way. */
    const bool akin = c <= GREGORIAN && wanted <= GREGORIAN;
    *out = (rebasing){1, 0, 1};
    if ((c != wanted && !akin) || (c == OTHER && strcmp(name, calendar_name(to)) != 0))
        return rill_fail(RILL_ERR_FORMAT, "their calendars are '%s' and '%s'", calendar_name(to),
                         name);
    const bool one_origin = c == wanted && have_one_origin(from.units, to.units);
    if (one_origin && have_one_step(from.units, to.units)) return RILL_OK;
    *out = (rebasing){step_of(from.units, c), 0, step_of(to.units, c)};
    if (out->step == 0 || out->new_step == 0)
        return rill_fail(RILL_ERR_FORMAT, "the step of '%s' has no fixed length",
                         out->step == 0 ? from.units : to.units);
    if (one_origin) return RILL_OK;
    if (c == OTHER) return rill_fail(RILL_ERR_FORMAT, "the calendar '%s' is not CF's", name);
    return find_shift(from, to, &out->shift);
}

rill_status reduce_rebase(reduce_numbers *times, reduce_clock from, reduce_clock to) {
    rebasing by;
    const rill_status status = find_rebasing(from, to, &by);
    if (status || (by.shift == 0 && by.step == by.new_step)) return status;
    for (size_t i = 0; i < times->count; i++) {
        const double t = (double)((reduce_number(times, i) * by.step + by.shift) / by.new_step);
        memcpy((double *)times->data + i, &t, sizeof t);
    }
    times->kind = RILL_F64;
    return RILL_OK;
}

reduce_clock reduce_clock_of(const reduce_variable *v) {
    return (reduce_clock){reduce_text_of(v, "units"), reduce_text_of(v, "calendar")};
}
