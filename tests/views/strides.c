/* Strided views, fields and index lists. */
#include "tests/support/scenario.h"

#include <string.h>

enum { N = 1500, WIDEST = 70 };

static unsigned char bytes[N * (WIDEST + 3)];

static void fill_bytes(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)random_bits(&seed);
}

static rill_status expect(rill_stream s, int threads, const unsigned char *first,
                          ptrdiff_t stride) {
    const size_t size = rill_stream_type(&s).size;
    rill_array got;
    const rill_status status = rill_to_array(rill_grain(on_threads(&s, threads), 700), &got);
    if (status) return status;
    size_t wrong = 0;
    for (size_t i = 0; i < got.count; i++)
        wrong += memcmp((char *)got.data + i * size, first + (ptrdiff_t)i * stride, size) != 0;
    CHECK_THAT(got.count == N && !wrong, "size %zu, stride %td", size, stride);
    rill_array_free(&got);
    return RILL_OK;
}

TEST(any_size_at_any_stride) {
    fill_bytes();
    for (size_t size = 1; size <= WIDEST; size++) {
        const ptrdiff_t strides[] = {0, (ptrdiff_t)size, (ptrdiff_t)size + 3, -(ptrdiff_t)size - 1};
        for (size_t i = 0; i < 4; i++) {
            const unsigned char *const first = strides[i] < 0 ? bytes + sizeof bytes - size : bytes;
            const rill_stream s =
                rill_of_strided(first, N, strides[i], (rill_type){RILL_RECORD, 1, size});
            CHECK_OK(expect(s, (int)size % 3, first, strides[i]));
        }
    }
}

typedef struct particle {
    char tag;
    float mass;
} particle;

TEST(a_field_has_its_members_type) {
    const particle particles[] = {{'a', 1.5F}, {'b', 2}, {'c', 4}};
    rill_stream s = RILL_OF_FIELD(particles, 3, particle, mass);
    CHECK_INT(rill_stream_type(&s).kind, RILL_F32);
    rill_summary summary;
    if (CHECK_OK(rill_summarize(&s, &summary))) CHECK(summary.sum == 7.5 && summary.argmax == 2);
}

static rill_status pick_backwards(int threads, size_t size) {
    static int32_t narrow[N];
    static int64_t wide[N];
    for (int32_t i = 0; i < N; i++) wide[i] = narrow[i] = N - 1 - i;
    const rill_type type = {RILL_RECORD, 1, size};
    const unsigned char *const last = bytes + (N - 1) * size;
    const ptrdiff_t back = -(ptrdiff_t)size;
    rill_status status =
        expect(rill_of_indexes_i32(bytes, N, type, narrow, N), threads, last, back);
    if (!status)
        status =
            expect(rill_of_indexes_u32(bytes, N, type, (uint32_t *)narrow, N), threads, last, back);
    if (!status) status = expect(rill_of_indexes_i64(bytes, N, type, wide, N), threads, last, back);
    if (!status)
        status =
            expect(rill_of_indexes_u64(bytes, N, type, (uint64_t *)wide, N), threads, last, back);
    return status ? status : expect(rill_of_strided(last, N, back, type), threads, last, back);
}

static rill_status pick_words(int threads) {
    return pick_backwards(threads, 8);
}

TEST(index_lists_of_every_kind) {
    fill_bytes();
    for (size_t size = 1; size <= 17; size++) CHECK_OK(pick_backwards((int)size % 3, size));
    fail_each_allocation(pick_words);
}

TEST(positions_are_places_in_the_list_and_indexes_are_checked) {
    const double values[] = {5, 1, 9};
    const int32_t list[] = {2, 0, 0, 1, -1, 3};
    rill_summary summary;
    rill_stream s = rill_of_indexes_i32(values, 3, RILL_TYPE(double), list, 4);
    if (CHECK_OK(rill_summarize(&s, &summary))) CHECK(summary.argmax == 0 && summary.argmin == 3);
    s = rill_of_indexes_i32(values, 3, RILL_TYPE(double), list, 6);
    CHECK_FAILS(rill_summarize(&s, &summary), RILL_ERR_ARGUMENT, "-1, at place 4");
    s = rill_of_indexes_i32(values, 3, RILL_TYPE(double), list + 5, 1);
    CHECK_FAILS(rill_summarize(&s, &summary), RILL_ERR_ARGUMENT, "3, at place 0");
}

TEST(impossible_views_are_refused) {
    uint64_t n;
    rill_stream s = rill_of_strided(NULL, 1, 8, RILL_TYPE(int));
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_ARGUMENT, "null");
    s = rill_of_strided(bytes, 3, PTRDIFF_MIN, RILL_TYPE(int));
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_LIMIT, "do not fit");
    s = rill_of_field(bytes, 1, 8, 6, RILL_TYPE(int));
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_ARGUMENT, "not inside");
    s = rill_of_indexes_u64(bytes, 1, RILL_TYPE(int), NULL, 1);
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_ARGUMENT, "the list");
}
