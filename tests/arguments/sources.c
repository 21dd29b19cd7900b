#include "tests/arguments/kernels.h"

#include <stdio.h>

static const uint64_t zeros[4];

#define ARRAY NEEDED((const void *)zeros), NOT_HUGE(2)

TEST(arrays_and_views) {
    ROW(rill_of_f64(ARRAY));
    ROW(rill_of_f32(ARRAY));
    ROW(rill_of_i64(ARRAY));
    ROW(rill_of_i32(ARRAY));
    ROW(rill_of_i16(ARRAY));
    ROW(rill_of_i8(ARRAY));
    ROW(rill_of_u64(ARRAY));
    ROW(rill_of_u32(ARRAY));
    ROW(rill_of_u16(ARRAY));
    ROW(rill_of_u8(ARRAY));
    ROW(rill_of(ARRAY, type(F64)));
    ROW(rill_of(NULL, 0, F64));
    BAD(rill_of((const char *)zeros + 1, 1, F64), ARGUMENT, "aligned");
    ROW(rill_of_strided(ARRAY, OR_BAD(8, PTRDIFF_MIN, LIMIT, "memory"), type(F64)));
    ROW(rill_of_strided(values, 2, 0, F64));
    ROW(rill_of_field(ARRAY, POSITIVE(16), OR_BAD(8, SIZE_MAX, ARGUMENT, "offset"), type(F64)));
    ROW(rill_of_indexes_i32(ARRAY, type(F64), ARRAY));
    ROW(rill_of_indexes_u32(ARRAY, type(F64), ARRAY));
    ROW(rill_of_indexes_i64(ARRAY, type(F64), ARRAY));
    ROW(rill_of_indexes_u64(ARRAY, type(F64), ARRAY));
    BAD(rill_of_indexes_u64(NULL, 0, F64, zeros, 1), ARGUMENT, "index");
}

#define BOX(rank, cells) (&(rill_box){sizeof(rill_box), rank, {cells}, {0}, {2}})

TEST(boxes) {
    ROW(rill_of_box(NEEDED(values), sized(BOX(1, 4)), type(F64)));
    ROW(rill_of_box(values, BOX(POSITIVE(OR_BAD(1, SIZE_MAX, LIMIT, "rank")), 4), F64));
    ROW(rill_of_box(values, BOX(1, POSITIVE(OR_BAD(4, SIZE_MAX, LIMIT, "too large"))), F64));
    ROW(rill_tabulate_box(sized(BOX(1, 4)), K(cell)));
    BAD(rill_tabulate_box(BOX(2, 4), cell, NULL), TYPE, "rank");
}

static rill_stream masked_section(const void *data, rill_type of, size_t rank, size_t n,
                                  const void *mask, size_t mask_size) {
    return rill_of_section(
        &(rill_section){sizeof(rill_section), data, of, rank, {n}, {8}, mask, mask_size, {0}});
}

TEST(sections) {
    ROW(rill_of_section(sized(SECTION(4))));
    ROW(masked_section(NEEDED(values), type(F64), OR_BAD(1, 9, LIMIT, "rank"), NOT_HUGE(4),
                       NEEDED(zeros), POSITIVE(OR_BAD(4, 3, ARGUMENT, "mask_size"))));
    ROW(masked_section(NULL, F64, 1, 0, NULL, 4));
}

static rill_status pull(void *ctx, void *out, size_t capacity, size_t *count) {
    (void)ctx, (void)out, (void)capacity;
    *count = 0;
    return RILL_OK;
}

static rill_status read_one(void *ctx, void *state, uint64_t first, size_t *count, void *out,
                            uint64_t *positions) {
    (void)ctx, (void)state, (void)first, (void)positions;
    *(double *)out = 1;
    *count = 1;
    return RILL_OK;
}

#define READER(...) (&(rill_reader_def){.struct_size = sizeof(rill_reader_def), __VA_ARGS__})
#define SPLIT(...) \
    (&(rill_spliterator_def){.struct_size = sizeof(rill_spliterator_def), __VA_ARGS__})

TEST(made_elements) {
    ROW(rill_range(INT64_MIN, OR_BAD(INT64_MIN, INT64_MAX, LIMIT, "2^63")));
    ROW(rill_range_closed(0, OR_BAD(0, INT64_MAX, LIMIT, "2^63")));
    ROW(rill_tabulate(NOT_HUGE(0), K(half)));
    ROW(rill_empty(type(F64)));
    ROW(rill_iterate(NEEDED(values), K(next)));
    ROW(rill_iterate_while(NEEDED(values), kernel(small), K(next)));
    ROW(rill_generate(K(one)));
    ROW(rill_concat(numbers(), numbers()));
    ROW(rill_zip(doubles(), doubles()));
    ROW(rill_zip_strict(doubles(), doubles()));
    ROW(rill_of_pull(type(F64), NEEDED(pull), NULL));
    ROW(rill_of_reader(sized(READER(.type = type(F64), .count = NOT_HUGE(2),
                                    .read = OR_BAD(read_one, NULL, ARGUMENT, "no read function"))),
                       NULL));
    ROW(rill_of_spliterator(sized(SPLIT(.type = type(F64), .try_advance = NEEDED(pull))), NULL));
    BAD(rill_of_spliterator(SPLIT(.type = F64, .characteristics = UINT32_MAX, .try_advance = pull),
                            NULL),
        ARGUMENT, "unknown flag");
}

static rill_stream built(rill_type t, const void *elements, size_t n) {
    rill_builder *const b = rill_builder_new(t);
    (void)(n == 1 ? rill_builder_add(b, elements) : rill_builder_add_many(b, elements, n));
    return rill_builder_build(b);
}

TEST(builders) {
    ROW(built(type(F64), NEEDED(values), NOT_HUGE(1)));
    ROW(built(F64, NEEDED(values), 2));
    ROW(built(F64, NULL, 0));
    BAD(rill_builder_add(NULL, values), ARGUMENT, "null");
    BAD(rill_builder_add_many(NULL, values, 1), ARGUMENT, "null");
    BAD(rill_builder_build(NULL), ARGUMENT, "null");
    BAD(rill_of_node(NULL), ARGUMENT, "null");
    rill_builder_free(NULL);
}

#define FILES(...) (&(rill_file_options){.struct_size = sizeof(rill_file_options), __VA_ARGS__})

TEST(files) {
    static const char *const self = "/proc/self/exe";
    static char long_path[100000];
    (void)snprintf(long_path, sizeof long_path, "%099999d", 0);
    BAD(rill_of_npy(NEEDED(self)), FORMAT, self);
    BAD(rill_of_npy(""), IO, "No such file");
    BAD(rill_of_npy(long_path), IO, "too long");
    BAD(rill_of_raw(NEEDED("none"), OR_BAD("u8", NULL, ARGUMENT, "dtype")), IO, "none");
    BAD(rill_of_raw(self, ""), ARGUMENT, "type");
    BAD(rill_of_raw(self, long_path), ARGUMENT, "type");
    BAD(rill_of_files(OR_BAD(&self, NULL, ARGUMENT, "no file"), COUNT(1),
                      options(FILES(.slice = ":"))),
        FORMAT, self);
    BAD(rill_of_files(&self, 1, FILES(.field = "x", .dtype = "u8")), ARGUMENT, "no fields");
}

#define DATASETS(...) \
    (&(rill_dataset_options){.struct_size = sizeof(rill_dataset_options), __VA_ARGS__})

TEST(datasets) {
    static const char *const self = "/proc/self/exe";
    const rill_format *const formats[] = {rill_npy_format(), NULL};
    rill_catalog *catalog;
    const rill_dataset *const *all;
    const rill_dataset *d = NULL;
    const rill_attribute *attributes;
    size_t n;
    BAD(rill_of_datasets(OR_BAD(&self, NULL, ARGUMENT, "no file"), COUNT(1),
                         options(DATASETS(.formats = formats))),
        FORMAT, self);
    BAD(rill_of_datasets(&self, 1, DATASETS(.offset = 1)), ARGUMENT, "dtype");
    BAD(rill_of_datasets(&self, 1, DATASETS(.least_kind = 99)), ARGUMENT, "least_kind");
    BAD(rill_catalog_open(NEEDED(self), options(DATASETS(.raw = true)), NEEDED(&catalog)), FORMAT,
        self);
    CHECK_OK(rill_catalog_open(self, DATASETS(.dtype = "u8", .offset = 1), &catalog));
    ROW(rill_catalog_list(NEEDED(catalog), NEEDED(&all), NEEDED(&n)));
    ROW(rill_catalog_attributes(NEEDED(catalog), NEEDED(&attributes), NEEDED(&n)));
    ROW(rill_catalog_find(NEEDED(catalog), NULL, NULL, NEEDED(&d)));
    ROW(rill_of_dataset(NEEDED(d), options(DATASETS(.slice = ":4"))));
    CHECK(!rill_dataset_attribute(d, NULL) && !rill_dataset_attribute(NULL, "units"));
    CHECK(!rill_catalog_format_name(NULL));
    rill_lock_formats();
    rill_unlock_formats();
    rill_catalog_close(catalog);
    rill_catalog_close(NULL);
}

TEST(slices) {
    static const rill_slice all = {0};
    rill_slice slice;
    rill_slice_range range;
    ROW(rill_slice_parse(NEEDED("::99999999999999999999"), NEEDED(&slice)));
    BAD(rill_slice_parse("::0", &slice), ARGUMENT, "step");
    ROW(rill_slice_resolve(NEEDED(&all), NEEDED(&(uint64_t){NOT_HUGE(0)}), NOT_HUGE(1),
                           NEEDED(&range)));
    ROW(rill_slice_resolve(&all, zeros, 0, &range));
    BAD(rill_slice_resolve(&(rill_slice){.count = UINT32_MAX}, zeros, 1, &range), ARGUMENT,
        "slice");
}
