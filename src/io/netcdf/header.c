#include "io/netcdf/header.h"

#include "base/arith.h"

#include <errno.h>
#include <unistd.h>

enum {
    MAGIC_BYTES = 4,
    READ_AHEAD = 16 << 10,
    MOST_BYTES = 64 << 20,
    MOST_NAME = 256, /* these two are libnetcdf's */
    MOST_RANK = 1024,
    DIMENSIONS_TAG = 10,
    VARIABLES_TAG = 11,
    ATTRIBUTES_TAG = 12
};

/* After a failure nothing moves, and every number reads as 0. */
typedef struct parser {
    rill_probe *probe;
    rill_nc_header *header;
    size_t loaded; /* of the image */
    size_t at;
    uint32_t count_bytes;
    uint32_t offset_bytes;
    uint64_t *lengths; /* of the dimensions; 0 for that of the records */
    size_t dimension_count;
    rill_status status;
} parser;

bool rill_nc_is_classic(const rill_probe *probe) {
    const uint8_t *const start = probe->start;
    return probe->length >= MAGIC_BYTES && !memcmp(start, "CDF", 3) &&
           (start[3] == 1 || start[3] == 2 || start[3] == 5);
}

static void require(parser *p, bool holds, const char *otherwise) {
    if (!holds && !p->status)
        p->status = rill_fail(RILL_ERR_FORMAT, "has a damaged netCDF header: %s, before byte %zu",
                              otherwise, p->at);
}

static rill_status load(parser *p, size_t size) {
    uint8_t *const image = p->probe->take(p->probe, size + READ_AHEAD, 1);
    if (!image) return RILL_ERR_NO_MEMORY;
    memcpy(image, p->header->image, p->loaded);
    p->header->image = image;
    p->header->image_size = size + READ_AHEAD;
    while (p->loaded < size) {
        const ssize_t got =
            pread(p->probe->fd, image + p->loaded, size - p->loaded, (off_t)p->loaded);
        if (got > 0) p->loaded += (size_t)got;
        if (!got) return rill_fail(RILL_ERR_IO, "shrank while it was being read");
        if (got < 0 && errno != EINTR)
            return rill_fail(RILL_ERR_IO, "cannot be read: %s", strerror(errno));
    }
    return RILL_OK;
}

/* Whether that many more bytes are there. */
static bool has(parser *p, uint64_t bytes) {
    const uint64_t end = rill_add_saturating(p->at, bytes);
    const uint64_t size = p->probe->stamp.size;
    if (p->status || end <= p->loaded) return !p->status;
    if (end > size)
        p->status = rill_fail(RILL_ERR_FORMAT,
                              "is truncated or damaged: its netCDF header needs at least %" PRIu64
                              " bytes, but the file has %" PRIu64,
                              end, size);
    else if (end > MOST_BYTES)
        p->status =
            rill_fail(RILL_ERR_LIMIT, "has a netCDF header of more than the limit of %d MiB",
                      MOST_BYTES >> 20);
    else
        p->status = load(p, rill_least(rill_least(2 * end, size), MOST_BYTES));
    return !p->status;
}

static uint64_t padded(uint64_t bytes) {
    return rill_add_saturating(bytes, -bytes % 4);
}

static void skip(parser *p, uint64_t bytes) {
    if (has(p, padded(bytes))) p->at += padded(bytes);
}

static uint64_t number(parser *p, uint32_t bytes) {
    uint64_t n = 0;
    if (has(p, bytes))
        while (bytes--) n = n << 8 | p->header->image[p->at++];
    return n;
}

static void skip_name(parser *p) {
    const uint64_t length = number(p, p->count_bytes);
    require(p, length <= MOST_NAME, "a name is too long");
    require(p, length && has(p, 1) && p->header->image[p->at], "a name is empty");
    skip(p, length);
}

static uint64_t size_of_type(parser *p) {
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const uint64_t type = number(p, 4);
    require(p, type && type < RILL_LENGTH(sizes), "a type is unknown");
    return p->status ? 0 : sizes[type];
}

/* The number of items, which the file has room for. */
static size_t start_list(parser *p, uint64_t tag) {
    enum { LEAST_ITEM = 12 };
    const uint64_t found = number(p, 4);
    const uint64_t count = number(p, p->count_bytes);
    require(p, found == tag || !count, "a list has the wrong tag");
    return has(p, rill_mul_saturating(count, LEAST_ITEM)) ? count : 0;
}

static void *take(parser *p, size_t count, size_t size) {
    void *const items = p->status ? NULL : p->probe->take(p->probe, count, size);
    if (!items && !p->status) p->status = RILL_ERR_NO_MEMORY;
    return items;
}

static void read_dimensions(parser *p) {
    p->dimension_count = start_list(p, DIMENSIONS_TAG);
    p->lengths = take(p, p->dimension_count, sizeof *p->lengths);
    for (size_t i = 0; i < p->dimension_count && !p->status; i++) {
        skip_name(p);
        p->lengths[i] = number(p, p->count_bytes);
        require(p, p->lengths[i] <= INT64_MAX, "a length is negative");
    }
}

static void skip_attributes(parser *p) {
    for (size_t left = start_list(p, ATTRIBUTES_TAG); left && !p->status; left--) {
        skip_name(p);
        const uint64_t size = size_of_type(p);
        skip(p, rill_mul_saturating(size, number(p, p->count_bytes)));
    }
}

static rill_nc_place read_variable(parser *p) {
    rill_nc_place place = {.size = 1};
    skip_name(p);
    const uint64_t rank = number(p, p->count_bytes);
    require(p, rank <= MOST_RANK, "a variable has too many dimensions");
    for (uint64_t k = 0; k < rank && !p->status; k++) {
        const uint64_t id = number(p, p->count_bytes);
        require(p, id < p->dimension_count, "a dimension is unknown");
        const uint64_t length = p->status ? 1 : p->lengths[id];
        require(p, length || !k, "the unlimited dimension is not a variable's first");
        place.in_records |= !length;
        place.size = rill_mul_saturating(place.size, rill_most(length, 1));
    }
    skip_attributes(p);
    place.size = rill_mul_saturating(place.size, size_of_type(p));
    /* The stated size stops at 4 GiB, and writers differ on its padding. */
    skip(p, p->count_bytes);
    place.offset = number(p, p->offset_bytes);
    require(p, rill_add_saturating(place.offset, padded(place.size)) <= INT64_MAX,
            "a variable ends past 2^63 bytes");
    return place;
}

/* Sets the size of a record, and returns where the first starts. */
static uint64_t measure_records(parser *p) {
    rill_nc_header *const h = p->header;
    const rill_nc_place *first = NULL;
    uint64_t end = 0;
    for (const rill_nc_place *v = h->places; v < h->places + h->count; v++) {
        if (!v->in_records) continue;
        /* A variable that has the records to itself is not padded. */
        h->record_size =
            first ? rill_add_saturating(padded(h->record_size), padded(v->size)) : v->size;
        if (!first) first = v;
        require(p, v->offset >= end, "two variables overlap");
        end = v->offset + v->size;
        require(p, end - first->offset <= h->record_size, "a variable lies outside its record");
    }
    return first ? first->offset : 0;
}

/* A writer that cannot seek leaves the count all ones. A record that is begun counts. */
static void count_streamed_records(parser *p, uint64_t start) {
    rill_nc_header *const h = p->header;
    const uint64_t size = p->probe->stamp.size;
    const uint64_t streaming = UINT64_MAX >> (64 - 8 * p->count_bytes);
    if (h->records != streaming) return;
    h->records = h->record_size && size > start ? rill_divide_up(size - start, h->record_size) : 0;
    require(p, h->records <= streaming, "there are more records than it can count");
    for (uint32_t i = 0; i < p->count_bytes; i++)
        h->image[MAGIC_BYTES + i] = (uint8_t)(h->records >> 8 * (p->count_bytes - 1 - i));
}

static rill_status check_size(const rill_nc_header *h, uint64_t size) {
    uint64_t needed = 0;
    for (const rill_nc_place *v = h->places; v < h->places + h->count; v++) {
        if (v->in_records && !h->records) continue;
        const uint64_t before =
            v->in_records ? rill_mul_saturating(h->records - 1, h->record_size) : 0;
        needed = rill_most(needed, rill_add_saturating(before, v->offset + v->size));
    }
    if (needed <= size) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT,
                     "is truncated: its header declares %" PRIu64 " bytes, but it has %" PRIu64,
                     needed, size);
}

rill_status rill_nc_header_read(rill_probe *probe, rill_nc_header *out) {
    const uint8_t version = probe->start[3];
    parser p = {probe,
                out,
                probe->length,
                MAGIC_BYTES,
                .count_bytes = version == 5 ? 8 : 4,
                .offset_bytes = version == 1 ? 4 : 8};
    *out = (rill_nc_header){.image = probe->start};
    p.status = load(&p, probe->length);
    out->records = number(&p, p.count_bytes);
    read_dimensions(&p);
    skip_attributes(&p);
    out->count = start_list(&p, VARIABLES_TAG);
    out->places = take(&p, out->count, sizeof *out->places);
    for (size_t i = 0; i < out->count && !p.status; i++) out->places[i] = read_variable(&p);
    if (!p.status) count_streamed_records(&p, measure_records(&p));
    return p.status ? p.status : check_size(out, probe->stamp.size);
}
