/* The survey, against a model of the kernel that deals stripes to domains and counts questions. */
#include "numa/sampling.h"
#include "numa/os.h"
#include "tests/support/scenario.h"

#define MIB ((uint64_t)1 << 20)
#define BASE ((uintptr_t)1 << 40)

static struct model { uint64_t stripe, shift, domains, probes; } model;

static int32_t true_domain(uintptr_t address) {
    return (int32_t)((address - BASE + model.shift) / model.stripe % model.domains);
}

static void locate(const uintptr_t *addresses, size_t count, int32_t *domains) {
    model.probes += count;
    for (size_t i = 0; i < count; i++) domains[i] = true_domain(addresses[i]);
}

/* Nanoseconds. Samples come a second apart, unless a test turns this back. */
enum { SECOND = 1000000000 };
static uint64_t model_time;

static rill_layout sample(uintptr_t address, size_t stride, uint64_t count) {
    model_time += SECOND;
    rill_layout layout = {0};
    model.probes = 0;
    CHECK_OK(rill_layout_through(locate, &layout, address, stride, count, model_time));
    CHECK(layout.count > 0 && layout.stretches[layout.count - 1].end == count);
    return layout;
}

TEST(wide_stripes_are_found_to_the_item) {
    const uint64_t page = rill_page_size();
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        model = (struct model){.stripe = 2 * MIB + page * random_below(&seed, round % 2 ? 2 : 9000),
                               .shift = page * random_below(&seed, 9000),
                               .domains = 2 + random_below(&seed, 15)};
        const uintptr_t address = BASE + random_below(&seed, 4 * MIB);
        const size_t stride = 1 + random_below(&seed, 100);
        rill_layout layout =
            sample(address, stride, (2 * MIB + random_below(&seed, 1 << 28)) / stride);
        uint64_t begin = 0;
        bool right = true;
        for (size_t i = 0; i < layout.count; begin = layout.stretches[i++].end) {
            const rill_stretch s = layout.stretches[i];
            right &= s.domain == true_domain(address + begin * stride) &&
                     s.domain == true_domain(address + (s.end - 1) * stride) &&
                     (s.end - 1 - begin) * stride < model.stripe;
        }
        CHECK_THAT(right, "round %d", round);
        rill_layout_free(&layout);
    }
}

TEST(interleaved_pages_are_in_no_domain) {
    for (uint64_t domains = 2; domains <= 16; domains++) {
        model = (struct model){.stripe = rill_page_size(), .domains = domains};
        rill_layout_forget();
        rill_layout layout = sample(BASE, 8, 8 * MIB);
        CHECK(layout.count == 1 && layout.stretches[0].domain == RILL_NO_DOMAIN);
        rill_layout_free(&layout);
    }
}

TEST(a_terabyte_costs_a_bounded_number_of_samples) {
    model = (struct model){.stripe = MIB * MIB / 8, .shift = 6 * MIB, .domains = 16};
    rill_layout layout = sample(BASE, 1, MIB * MIB);
    CHECK(layout.count == 9 && layout.stretches[0].end == model.stripe - model.shift);
    CHECK(model.probes < 15000);
    rill_layout_free(&layout);
}

static uint64_t probes_for_first_end(uint64_t end) {
    rill_layout layout = sample(BASE, 1, 64 * MIB);
    CHECK_INT(layout.stretches[0].end, end);
    rill_layout_free(&layout);
    return model.probes;
}

TEST(a_survey_is_remembered_until_pages_move) {
    model = (struct model){.stripe = 32 * MIB, .domains = 2};
    rill_layout_forget();
    CHECK(probes_for_first_end(32 * MIB) > 200);
    CHECK(probes_for_first_end(32 * MIB) <= 16);
    model.stripe = 16 * MIB;
    CHECK(probes_for_first_end(16 * MIB) > 200);
    CHECK_OK(rill_free(rill_alloc(1, 1, RILL_PLACE_LOCAL)));
    CHECK(probes_for_first_end(16 * MIB) > 200);
}

TEST(a_solver_asks_the_kernel_nothing_between_close_calls) {
    model = (struct model){.stripe = 32 * MIB, .domains = 2};
    rill_layout_forget();
    CHECK(probes_for_first_end(32 * MIB) > 200);
    for (int call = 0; call < 100; call++) {
        model_time -= SECOND - 50000;
        CHECK_INT(probes_for_first_end(32 * MIB), 0);
    }
    rill_layout_forget();
    model_time -= SECOND;
    CHECK(probes_for_first_end(32 * MIB) > 200);
}

static rill_status allocate_and_sample(int threads) {
    (void)threads;
    char *const array = rill_alloc(16, MIB, RILL_PLACE_BLOCKED);
    if (!array) return RILL_ERR_NO_MEMORY;
    rill_layout layout;
    const rill_status status = rill_layout_sample(&layout, (uintptr_t)array, MIB, 16);
    CHECK_INT(layout.count, status == RILL_OK ? 8 : 0);
    rill_layout_free(&layout);
    CHECK_OK(rill_free(array));
    return status;
}

static void check_one_stretch(const char *array, uint64_t bytes, int32_t domain) {
    rill_layout layout;
    CHECK_OK(rill_layout_sample(&layout, (uintptr_t)array, 1, bytes));
    CHECK(layout.count == 1 && layout.stretches[0].domain == domain);
    rill_layout_free(&layout);
}

ISOLATED_TEST(intentions_on_eight_domains) {
    fail_each_allocation(allocate_and_sample);
    char *const array = rill_alloc(16, MIB, RILL_PLACE_INTERLEAVED);
    uint64_t bytes[8];
    CHECK_OK(rill_locate_pages(array, 16, MIB, bytes, 8));
    for (int d = 0; d < 8; d++) CHECK_INT(bytes[d], 2 * MIB);
    check_one_stretch(array, 16 * MIB, RILL_NO_DOMAIN);
    CHECK_OK(rill_place(array, 16, MIB, RILL_PLACE_LOCAL));
    check_one_stretch(array, 16 * MIB, 0);
    check_one_stretch(array, MIB, RILL_NO_DOMAIN);
    CHECK_OK(rill_place(array, 16, MIB, RILL_PLACE_BLOCKED));
    CHECK_OK(rill_locate_pages(array + 4 * MIB - 3, 10, 1, bytes, 8));
    CHECK(bytes[0] == 0 && bytes[1] == 3 && bytes[2] == 7);
    CHECK_FAILS(rill_locate_pages(array, 1, 1, bytes, 7), RILL_ERR_ARGUMENT, "there are 8");
    CHECK_OK(rill_free(array));
}

TEST(a_described_machine_reports_intentions) {
    CHECK(run_isolated("intentions_on_eight_domains", "HWLOC_SYNTHETIC=numa:8 pu:2", NULL));
}
