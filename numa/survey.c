/* The array is cut into cells, and a few pages of each are sampled. A cell in which the domain
 * changes once is bisected, and one in which it changes more often is mixed. */
#include "numa/survey.h"

#include "base/arith.h"
#include "numa/os.h"
#include "numa/policy.h"

enum { MOST_CELLS = 2048, SAMPLES = 7, CELLS_A_CALL = RILL_MOST_PROBES / SAMPLES };

typedef struct survey {
    rill_locator *locate;
    rill_layout *out;
    uintptr_t begin, end;
    size_t page;
} survey;

/* In rising order. The pairs at the ends expose interleaving by pages. The three between are
 * scattered, one to a third of the cell, so that no period of stripes hides from them all. */
static void choose_pages(const survey *s, uintptr_t from, uintptr_t to, uintptr_t *pages) {
    const uint64_t last = (to - 1 - from) / s->page;
    const uint64_t low = rill_least(1, last);
    const uint64_t high = rill_most(low, last - low);
    uint64_t at[SAMPLES] = {0, low, 0, 0, 0, high, last};
    uint64_t scatter = from / s->page;
    for (uint64_t k = 0; k < 3; k++) {
        scatter = (scatter + 1) * 0x9e3779b97f4a7c15U;
        at[2 + k] = low + (k * (high - low) + (scatter >> 24) % (high - low + 1)) / 3;
    }
    for (size_t i = 0; i < SAMPLES; i++) pages[i] = from + at[i] * s->page;
}

/* The first page after `inside` that is not in `domain`, given that `outside` is not. */
static uintptr_t bisect(const survey *s, uintptr_t inside, uintptr_t outside, int32_t domain) {
    while (outside - inside > s->page) {
        const uintptr_t middle = inside + (outside - inside) / s->page / 2 * s->page;
        int32_t found;
        s->locate(&middle, 1, &found);
        *(found == domain ? &inside : &outside) = middle;
    }
    return outside;
}

static rill_status add_cell(const survey *s, const uintptr_t *pages, const int32_t *domains) {
    const uint64_t end = rill_least(pages[SAMPLES - 1] + s->page, s->end) - s->begin;
    size_t change = 0;
    for (size_t i = 1; i < SAMPLES; i++) {
        if (domains[i] == domains[i - 1]) continue;
        if (change) return rill_layout_add(s->out, end, RILL_NO_DOMAIN);
        change = i;
    }
    if (change) {
        const uintptr_t edge = bisect(s, pages[change - 1], pages[change], domains[0]);
        const rill_status status = rill_layout_add(s->out, edge - s->begin, domains[0]);
        if (status != RILL_OK) return status;
    }
    return rill_layout_add(s->out, end, domains[SAMPLES - 1]);
}

rill_status rill_survey(rill_locator *locate, rill_layout *out, uintptr_t address, uint64_t bytes) {
    const survey s = {locate, out, address, address + bytes, rill_page_size()};
    const uint64_t cell =
        rill_most(RILL_HUGE_PAGE, rill_round_up(rill_divide_up(bytes, MOST_CELLS), s.page));
    uintptr_t pages[RILL_MOST_PROBES];
    int32_t domains[RILL_MOST_PROBES];
    rill_status status = RILL_OK;
    for (uintptr_t from = address - address % s.page; status == RILL_OK && from < s.end;) {
        size_t cells = 0;
        for (; cells < CELLS_A_CALL && from < s.end; cells++, from += cell)
            choose_pages(&s, from, rill_least(from + cell, s.end), &pages[cells * SAMPLES]);
        locate(pages, cells * SAMPLES, domains);
        for (size_t i = 0; status == RILL_OK && i < cells; i++)
            status = add_cell(&s, &pages[i * SAMPLES], &domains[i * SAMPLES]);
    }
    return status;
}
