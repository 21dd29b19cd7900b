/* Fortran order and structured arrays. */
#include "tests/io/fixture.h"

#include "base/arith.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(fortran_order_streams_by_rows) {
    const int32_t stored[] = {10, 40, 20, 50, 30, 60};
    const int32_t want[] = {10, 20, 30, 40, 50, 60};
    check_file(write_npy("a.npy", "'=i4'", true, "(2, 3)", stored, sizeof stored), NULL, RILL_I32,
               want, 6);
}

typedef struct array {
    size_t rank;
    size_t extent[5];
    size_t size;    /* of a value, which is unsigned */
    size_t repeats; /* if not 0, the values are a subarray field of this length, */
    size_t padding; /* after this many bytes */
} array;

static size_t fortran_index(const array *a, size_t c_index) {
    size_t index = 0;
    for (size_t k = a->rank; k-- > 0; c_index /= a->extent[k])
        index = index * a->extent[k] + c_index % a->extent[k];
    return index;
}

static void check_extremes(const char *path, const char *field, rill_stream twin) {
    rill_summary want = {0};
    CHECK_OK(rill_summarize(&twin, &want));
    FOR_THREADS(threads) {
        rill_stream s = of_field(path, field);
        rill_summary got = {0};
        CHECK_OK(rill_summarize(on_threads(rill_drop_nan(&s), threads), &got));
        CHECK_INT(got.argmin, want.argmin);
        CHECK_INT(got.argmax, want.argmax);
        CHECK_BITS(got.variance, want.variance);
    }
}

static void check_array(const array *a, bool fortran, uint64_t *seed) {
    char shape[128] = "(";
    size_t items = 1;
    for (size_t k = 0; k < a->rank; k++) {
        items *= a->extent[k];
        const size_t used = strlen(shape);
        (void)snprintf(shape + used, sizeof shape - used, "%zu,%s", a->extent[k],
                       k + 1 == a->rank ? ")" : "");
    }
    char descr[128];
    (void)snprintf(descr, sizeof descr, "'=u%zu'", a->size);
    if (a->repeats)
        (void)snprintf(descr, sizeof descr, "[('', '|V%zu'), ('v', '=u%zu', (%zu,))]", a->padding,
                       a->size, a->repeats);
    const size_t values = rill_most(a->repeats, 1);
    const size_t bytes = values * a->size;
    const size_t item_size = a->padding + bytes;
    uint8_t *want = malloc(items * bytes);
    uint8_t *stored = calloc(items, item_size);
    if (!want || !stored) abort();
    for (size_t i = 0; i < items * bytes; i++) want[i] = (uint8_t)random_bits(seed);
    for (size_t i = 0; i < items; i++)
        memcpy(stored + (fortran ? fortran_index(a, i) : i) * item_size + a->padding,
               want + i * bytes, bytes);

    const char *path = write_npy("a.npy", descr, fortran, shape, stored, items * item_size);
    const char *field = a->repeats ? "v" : NULL;
    const rill_kind kind = (rill_kind)(RILL_U8 + rill_floor_log2(a->size));
    check_file(path, field, kind, want, items * values);
    check_extremes(path, field, rill_of(want, items * values, rill_numeric_type(kind)));
    free(want);
    free(stored);
}

TEST(random_shapes_match_their_c_twins) {
    uint64_t seed = 2;
    for (int round = 0; round < 120; round++) {
        array a = {.rank = 1 + random_below(&seed, 5), .size = (size_t)1 << random_below(&seed, 4)};
        size_t room = 20000;
        for (size_t k = 0; k < a.rank; k++) {
            const uint64_t most = (uint64_t)2 << random_below(&seed, 11);
            a.extent[k] = 1 + random_below(&seed, rill_least(room, most));
            room /= a.extent[k];
        }
        if (round % 3 == 0) {
            a.repeats = 1 + random_below(&seed, 3);
            a.padding = random_below(&seed, 12);
        }
        check_array(&a, round % 6 != 0, &seed);
    }
}

TEST(shapes_larger_than_a_read_or_a_tile) {
    static const array arrays[] = {
        {2, {1100, 1001}, 8, 0, 0}, {2, {70001, 3}, 8, 0, 0},  {2, {3, 70001}, 8, 0, 0},
        {3, {600, 7, 30}, 8, 0, 0}, {2, {9, 11}, 2, 2, 5001},  {2, {2, 3}, 4, 70001, 1},
        {1, {5}, 1, 1, 300001},     {2, {300, 301}, 4, 1, 13},
    };
    uint64_t seed = 3;
    for (size_t i = 0; i < RILL_LENGTH(arrays); i++) {
        check_array(&arrays[i], true, &seed);
        if (arrays[i].repeats) check_array(&arrays[i], false, &seed);
    }
}

TEST(fields_among_others) {
    static const char descr[] =
        "[('name', '<U2'), ('when', '<M8[ns]'), (('A title', 'id'), '|u1'), ('', '|V3'), "
        "('p', [('x', '|u1'), ('y', '|u1', (2,))], (2,)), ('z', '<c8'), ('tag', '|S3'), "
        "('a.b', '|u1'), (\"it's\\t\\\\\", '|u1'), ((7, 'n'), ('|u1', (1,)), 2), ('none', '<f8', "
        "(0,))]";
    uint8_t stored[2 * 41];
    for (size_t i = 0; i < sizeof stored; i++) stored[i] = (uint8_t)i;
    const char *path = write_npy("a.npy", descr, false, "(2,)", stored, sizeof stored);
    check_file(path, "id", RILL_U8, (uint8_t[]){16, 57}, 2);
    check_file(path, "A title", RILL_U8, (uint8_t[]){16, 57}, 2);
    check_file(path, "p.x", RILL_U8, (uint8_t[]){20, 23, 61, 64}, 4);
    check_file(path, "p.y", RILL_U8, (uint8_t[]){21, 22, 24, 25, 62, 63, 65, 66}, 8);
    check_file(path, "a.b", RILL_U8, (uint8_t[]){37, 78}, 2);
    check_file(path, "it's\t\\", RILL_U8, (uint8_t[]){38, 79}, 2);
    check_file(path, "n", RILL_U8, (uint8_t[]){39, 40, 80, 81}, 4);
    check_file(path, "none", RILL_F64, NULL, 0);

    static const struct {
        const char *field, *words;
        rill_status status;
    } refusals[] = {
        {NULL, "choose a field from: id, p.x, p.y, a.b, it's?\\, n, none", RILL_ERR_TYPE},
        {"p", "no numeric field 'p'; choose a field from: id, p.x", RILL_ERR_TYPE},
        {"", "no numeric field ''", RILL_ERR_TYPE},
        {"name", "the field 'name' holds strings", RILL_ERR_FORMAT},
        {"when", "holds dates", RILL_ERR_FORMAT},
        {"z", "holds complex", RILL_ERR_FORMAT},
    };
    for (size_t i = 0; i < RILL_LENGTH(refusals); i++) {
        rill_stream s = of_field(path, refusals[i].field);
        CHECK_FAILS(rill_stream_status(&s), refusals[i].status, refusals[i].words);
        rill_close(&s);
    }
}

TEST(field_names_are_asked_for_in_utf8) {
    static const struct {
        int version;
        const char *stored, *asked;
    } names[] = {
        {1, "'\xe9t\xe9'", "été"}, {1, "u'\\xe9t\\xE9'", "été"}, {3, "'温度'", "温度"},
        {2, "'\\u6e29'", "温"},    {1, "'\\U0001f30a'", "🌊"},
    };
    for (size_t i = 0; i < RILL_LENGTH(names); i++) {
        char header[128];
        (void)snprintf(
            header, sizeof header,
            "{'descr': [('a', '|u1'), (%s, '|u1')], 'fortran_order': False, 'shape': ()}",
            names[i].stored);
        check_file(write_header("a.npy", names[i].version, header, "\1\2", 2), names[i].asked,
                   RILL_U8, "\2", 1);
    }
}

TEST(twenty_thousand_fields) {
    enum { FIELDS = 20000 };
    static char descr[FIELDS * 20] = "[";
    static uint8_t stored[FIELDS] = {[FIELDS - 1] = 9};
    size_t used = 1;
    for (int i = 0; i < FIELDS; i++)
        used += (size_t)snprintf(descr + used, sizeof descr - used, "('f%d', '|u1'),", i);
    descr[used] = ']';
    const char *path = write_npy("a.npy", descr, false, "(1,)", stored, FIELDS);
    check_file(path, "f19999", RILL_U8, "\x09", 1);
    rill_stream s = rill_of_npy(path);
    CHECK_FAILS(rill_stream_status(&s), RILL_ERR_TYPE, " more");
    rill_close(&s);
}
