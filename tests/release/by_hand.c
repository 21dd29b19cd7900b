/* A program that keeps rill_totals and fills in descriptors by hand, as a binding would. It uses
 * only what the first release has, and prints each result's bits. */
#include <rill.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROWS = 301, COLUMNS = 1009, COUNT = ROWS * COLUMNS };
static double values[COUNT];

static void require(bool ok) {
    if (ok) return;
    (void)fprintf(stderr, "failed: %s\n", rill_last_error());
    exit(1);
}

/* A copy that ends where memory does, so a library that assumes a larger struct faults. */
static void *fenced(const void *object, size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return memcpy(pages + page - size, object, size);
}
#define FENCED(T, ...) ((T *)fenced(&(T){__VA_ARGS__}, sizeof(T)))
#define KERNEL(T, In, Out, function)                                 \
    FENCED(T, .struct_size = sizeof(T), .input = RILL_TYPE_INIT(In), \
           .output = RILL_TYPE_INIT(Out), .batch = {function})

static rill_status positive(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    (void)ctx;
    for (size_t i = 0; i < n; i++) mask[i] = ((const double *)in)[i] > 0;
    return RILL_OK;
}

/* It must not see what the filter dropped. */
static rill_status invert(const void *ctx, const void *in, size_t n, void *out) {
    (void)ctx;
    const double *x = in;
    for (size_t i = 0; i < n; i++) {
        if (x[i] <= 0) return RILL_ERR_CALLBACK;
        ((double *)out)[i] = 1 / x[i];
    }
    return RILL_OK;
}

static rill_status pair_up(const void *ctx, size_t first, size_t n, void *out) {
    const double *x = ctx;
    for (size_t i = 0; i < n; i++)
        ((rill_pair *)out)[i] = (rill_pair){x[first + i], x[COUNT - 1 - first - i]};
    return RILL_OK;
}

typedef struct coordinates {
    size_t at[2];
} coordinates;

static rill_status read_cells(const void *ctx, const rill_patch *patches, size_t n, void *out) {
    double *next = out;
    for (const rill_patch *p = patches; p < patches + n; p++)
        for (size_t row = 0; row < p->rows; row++, next += p->length)
            memcpy(next, (const double *)ctx + p->index + row * p->pitch, p->length * sizeof *next);
    return RILL_OK;
}

static rill_status add_leaves(const void *ctx, void *total, const rill_batch *batch,
                              void *running) {
    (void)running;
    const rill_leaf *leaves = batch->data;
    for (const rill_leaf *leaf = leaves; leaf < leaves + batch->count; leaf++)
        for (size_t i = leaf->begin; i < leaf->end; i++)
            rill_total_add(total, ((const double *)ctx)[i]);
    return RILL_OK;
}

static rill_status merge(const void *ctx, void *left, void *right) {
    (void)ctx;
    rill_total_merge(left, right);
    return RILL_OK;
}

static void print_sum(const char *name, rill_stream *s) {
    double sum;
    require(rill_sum_f64(rill_parallel(s), &sum) == RILL_OK);
    printf("%s %a\n", name, sum);
}

static void use_descriptors(void) {
    rill_stream s = rill_of_f64(values, COUNT);
    rill_filter(&s, KERNEL(rill_predicate, double, uint8_t, positive), NULL);
    print_sum("mapped", rill_map(&s, KERNEL(rill_mapper, double, double, invert), NULL));

    const rill_box *box = FENCED(rill_box, .struct_size = sizeof(rill_box), .rank = 2,
                                 .shape = {ROWS, COLUMNS}, .begin = {1, 2}, .end = {ROWS, 900});
    s = rill_tabulate_box(box, KERNEL(rill_cell, coordinates, double, read_cells), values);
    print_sum("cells", &s);

    rill_pair_summary pairs;
    s = rill_tabulate(COUNT, KERNEL(rill_indexed, size_t, rill_pair, pair_up), values);
    require(rill_summarize_pairs(rill_parallel(&s), &pairs) == RILL_OK);
    printf("pairs %a %a\n", pairs.mean_x, pairs.covariance);
}

/* rill_total_add is compiled into this program, so the library must go on sharing its fields. */
static void use_totals(void) {
    rill_total *total = FENCED(rill_total, 0);
    for (size_t i = 0; i < 3 * RILL_TOTAL_HELD_ + 5; i++) {
        rill_total_add(total, values[i]);
        if (i % 3 == 0) rill_total_add_product(total, values[i], values[i + 1]);
        if (i % 70 == 0) rill_total_add_array(total, values, i);
        if (i % 90 == 0) rill_total_add_products(total, values, values + 1, i);
        rill_total *copy = fenced(total, sizeof *total);
        rill_total_merge(copy, copy);
        printf("total %a %a\n", rill_total_round(total), rill_total_round(copy));
    }

    rill_stream s = rill_range(0, COUNT);
    require(rill_collect_range(rill_parallel(&s),
                               KERNEL(rill_accumulator, rill_leaf, rill_total, add_leaves),
                               KERNEL(rill_combiner, rill_total, rill_total, merge), values, total,
                               sizeof *total) == RILL_OK);
    rill_total_add(total, 0.1);
    printf("leaves %a\n", rill_total_round(total));
}

int main(void) {
    for (size_t i = 0; i < COUNT; i++)
        values[i] = ((double)(i * 7919 % 2001) - 1000) / 7 * (double)(1ULL << i % 23);
    use_descriptors();
    use_totals();
    return 0;
}
