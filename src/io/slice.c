#include <rill/slice.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct scanner {
    const char *text;
    const char *at; /* never at a space */
} scanner;

static void move_to(scanner *in, const char *at) {
    in->at = at + strspn(at, " \t\r\n");
}

static bool accept(scanner *in, const char *word) {
    const bool found = strncmp(in->at, word, strlen(word)) == 0;
    if (found) move_to(in, in->at + strlen(word));
    return found;
}

static bool accept_integer(scanner *in, int64_t *out) {
    char *end;
    const int64_t value = strtoll(in->at, &end, 10);
    if (end == in->at) return false;
    *out = value;
    move_to(in, end);
    return true;
}

static rill_status refuse(const scanner *in, const char *cause) {
    return rill_fail(RILL_ERR_ARGUMENT, "the slice '%.200s' %s", in->text, cause);
}

static rill_status expected(const scanner *in, const char *what) {
    if (!*in->at)
        return rill_fail(RILL_ERR_ARGUMENT, "the slice '%.200s' needs %s at its end", in->text,
                         what);
    return rill_fail(RILL_ERR_ARGUMENT, "the slice '%.200s' needs %s in place of '%.20s'", in->text,
                     what, in->at);
}

static rill_status parse_item(scanner *in, rill_slice_item *item) {
    *item = (rill_slice_item){0};
    const bool has_start = accept_integer(in, &item->start);
    if (!accept(in, ":")) return has_start ? RILL_OK : expected(in, "an integer, ':' or '...'");
    const bool has_stop = accept_integer(in, &item->stop);
    if (!accept(in, ":") || !accept_integer(in, &item->step)) item->step = 1;
    if (item->step == 0) return refuse(in, "has a step of 0");
    if (!has_start) item->start = item->step > 0 ? INT64_MIN : INT64_MAX;
    if (!has_stop) item->stop = item->step > 0 ? INT64_MAX : INT64_MIN;
    return RILL_OK;
}

static rill_status parse_items(scanner *in, rill_slice *out) {
    bool dots = false;
    out->count = out->leading = 0;
    do {
        if (accept(in, "...")) {
            if (dots) return refuse(in, "has more than one '...'");
            dots = true;
            continue;
        }
        if (out->count == RILL_SLICE_MAX_ITEMS) return refuse(in, "has more than 64 items");
        const rill_status status = parse_item(in, &out->items[out->count++]);
        if (status != RILL_OK) return status;
        if (!dots) out->leading++;
    } while (accept(in, ",") && *in->at && *in->at != ']');
    return RILL_OK;
}

rill_status rill_slice_parse(const char *text, rill_slice *out) {
    if (!text || !out) return rill_fail(RILL_ERR_ARGUMENT, "slice_parse: an argument is null");
    scanner in = {.text = text};
    move_to(&in, text);
    const bool bracketed = accept(&in, "[");
    const rill_status status = parse_items(&in, out);
    if (status != RILL_OK) return status;
    if (bracketed && !accept(&in, "]")) return expected(&in, "',' or ']'");
    return *in.at ? expected(&in, bracketed ? "nothing" : "','") : RILL_OK;
}

/* Going backwards, the bounds run from -1, which is before the first index, to the last index. */
static int64_t clamp_bound(int64_t bound, int64_t extent, bool backwards) {
    if (bound < 0) bound += extent;
    if (bound < 0) return backwards ? -1 : 0;
    if (bound >= extent) return backwards ? extent - 1 : extent;
    return bound;
}

static rill_slice_range resolve_range(rill_slice_item item, int64_t extent) {
    const bool backwards = item.step < 0;
    const int64_t start = clamp_bound(item.start, extent, backwards);
    const int64_t stop = clamp_bound(item.stop, extent, backwards);
    const int64_t length = backwards ? start - stop : stop - start;
    if (length <= 0) return (rill_slice_range){.step = 1};
    const uint64_t pace = backwards ? -(uint64_t)item.step : (uint64_t)item.step;
    const uint64_t count = (uint64_t)(length - 1) / pace + 1;
    return (rill_slice_range){(uint64_t)start, count > 1 ? item.step : 1, count};
}

static rill_status resolve_axis(rill_slice_item item, size_t axis, uint64_t size,
                                rill_slice_range *out) {
    if (size > INT64_MAX)
        return rill_fail(RILL_ERR_LIMIT, "axis %zu has 2^63 indexes or more", axis);
    const int64_t extent = (int64_t)size;
    if (item.step != 0) {
        *out = resolve_range(item, extent);
        return RILL_OK;
    }
    if (item.start < -extent || item.start >= extent)
        return rill_fail(RILL_ERR_ARGUMENT,
                         "the slice's index %" PRId64 " is outside axis %zu, of size %" PRId64,
                         item.start, axis, extent);
    *out = (rill_slice_range){(uint64_t)(item.start < 0 ? item.start + extent : item.start), 1, 1};
    return RILL_OK;
}

rill_status rill_slice_resolve(const rill_slice *slice, const uint64_t *shape, size_t rank,
                               rill_slice_range *out) {
    if (!slice || (rank && (!shape || !out)))
        return rill_fail(RILL_ERR_ARGUMENT, "slice_resolve: an argument is null");
    if (slice->count > RILL_SLICE_MAX_ITEMS || slice->leading > slice->count)
        return rill_fail(RILL_ERR_ARGUMENT, "slice_resolve: the slice's counts make no sense");
    if (rank > RILL_SLICE_MAX_ITEMS)
        return rill_fail(RILL_ERR_LIMIT, "slice_resolve: %zu axes are more than the limit of %d",
                         rank, RILL_SLICE_MAX_ITEMS);
    if (slice->count > rank)
        return rill_fail(RILL_ERR_ARGUMENT, "the slice indexes %u %s, but the array has %zu",
                         slice->count, slice->count == 1 ? "axis" : "axes", rank);
    const size_t whole = rank - slice->count;
    rill_status status = RILL_OK;
    for (size_t k = 0; k < rank && status == RILL_OK; k++) {
        rill_slice_item item = {.stop = INT64_MAX, .step = 1};
        if (k < slice->leading)
            item = slice->items[k];
        else if (k >= slice->leading + whole)
            item = slice->items[k - whole];
        status = resolve_axis(item, k, shape[k], &out[k]);
    }
    return status;
}
