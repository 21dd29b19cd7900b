/* Counts the words of a text, and lists the commonest. */
#include <inttypes.h>
#include <rill.h>
#include <stdio.h>
#include <string.h>

static char text[] = "the rain feeds the rill and the rill feeds the brook and the brook feeds the "
                     "river and the river runs down to the sea and the sea feeds the rain";

static rill_status count_words(const char *const *words, size_t n, rill_groups *out) {
    rill_stream s = rill_of(words, n, RILL_TYPE(const char *));
    return rill_collect(&s, rill_grouping_by_text(NULL, NULL, rill_counting()), out, sizeof *out);
}

/* A result's values are a plain array, so they can be streamed in turn. */
static rill_status print_commonest(const rill_groups *counts, size_t k) {
    const char *const *words = counts->keys;
    rill_stream s = rill_of_u64(counts->values, counts->count);
    rill_ranking top;
    const rill_status status = rill_top_k(&s, k, &top);
    if (status != RILL_OK) return status;
    for (size_t i = 0; i < top.count; i++)
        printf("%3" PRIu64 " %s\n", ((const uint64_t *)top.values)[i], words[top.positions[i]]);
    rill_ranking_free(&top);
    return RILL_OK;
}

static bool plain_loop_agrees(const char *const *words, size_t n, const rill_groups *counts) {
    for (size_t i = 0; i < n; i++) {
        uint64_t same = 0;
        for (size_t j = 0; j < n; j++) same += strcmp(words[i], words[j]) == 0;
        const uint64_t *count = rill_groups_find(counts, words[i]);
        if (!count || *count != same) return false;
    }
    return true;
}

int main(void) {
    const char *words[sizeof text / 2];
    size_t n = 0;
    for (const char *word = strtok(text, " "); word; word = strtok(NULL, " ")) words[n++] = word;

    rill_groups counts = {0};
    rill_status status = count_words(words, n, &counts);
    if (status == RILL_OK) status = print_commonest(&counts, 3);
    if (status != RILL_OK) (void)fprintf(stderr, "%s\n", rill_last_error());
    const bool ok = status == RILL_OK && plain_loop_agrees(words, n, &counts);
    rill_groups_free(&counts);
    return !ok;
}
