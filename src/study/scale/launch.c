#include "study/scale/launch.h"

#include "base/text.h"
#include "tool/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS, THREADS, FACTOR, SIZE, PLACEMENT, FACTS };

static const struct fact {
    const char *placeholder, *variable;
} facts[FACTS] = {{"{ranks}", "RILL_SCALE_RANKS"},
                  {"{threads}", "OMP_NUM_THREADS"},
                  {"{factor}", "RILL_SCALE_FACTOR"},
                  {"{size}", "RILL_SCALE_SIZE"},
                  {"{placement}", "RILL_SCALE_PLACEMENT"}};

bool scale_export(const scale_row *point) {
    /* The runtimes' own variables would override the standard ones. */
    static const char *const dropped[] = {"OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY",
                                          "KMP_HW_SUBSET"};
    for (size_t i = 0; i < sizeof dropped / sizeof *dropped; i++) (void)unsetenv(dropped[i]);
    const uint64_t factor = scale_row_is(point, SCALE_MODE, "weak") ? scale_all_threads(point) : 1;
    const bool bound = !scale_row_is(point, SCALE_BINDING, "none");
    return !setenv(facts[RANKS].variable, cli_count(point->ranks).text, 1) &&
           !setenv(facts[THREADS].variable, cli_count(point->threads).text, 1) &&
           !setenv(facts[FACTOR].variable, cli_count(factor).text, 1) &&
           !setenv(facts[SIZE].variable, cli_count(point->size * factor).text, 1) &&
           !setenv(facts[PLACEMENT].variable, point->names[SCALE_PLACEMENT], 1) &&
           !setenv("OMP_DYNAMIC", "false", 1) &&
           !setenv("OMP_PROC_BIND", bound ? point->names[SCALE_BINDING] : "false", 1) &&
           (!bound || !setenv("OMP_PLACES", "cores", 1));
}

static char *fill_word(const char *word) {
    rill_text text;
    FILE *const out = rill_text_open(&text);
    if (!out) return NULL;
    while (*word) {
        const struct fact *f = facts;
        while (f < facts + FACTS && strncmp(word, f->placeholder, strlen(f->placeholder)) != 0) f++;
        const char *const value = f < facts + FACTS ? getenv(f->variable) : NULL;
        (void)(value ? fputs(value, out) : fputc(*word, out));
        word += value ? strlen(f->placeholder) : 1;
    }
    return rill_text_close(&text, out);
}

char **scale_fill_in(char *const *words) {
    size_t count = 0;
    while (words[count]) count++;
    char **const filled = calloc(count + 1, sizeof *filled);
    for (size_t i = 0; filled && i < count; i++) {
        filled[i] = fill_word(words[i]);
        if (!filled[i]) return scale_free_words(filled), NULL;
    }
    return filled;
}

void scale_free_words(char **words) {
    for (char **word = words; *word; word++) free(*word);
    free(words);
}

bool scale_mentions(char *const *words, const char *text) {
    while (*words && !strstr(*words, text)) words++;
    return *words;
}

char *scale_join(char *const *words) {
    rill_text text;
    FILE *const out = rill_text_open(&text);
    if (!out) return NULL;
    for (char *const *word = words; *word; word++) {
        const bool plain = **word && !strpbrk(*word, " \t\r\n\"'\\$`|&;<>()*?[]#~!");
        (void)fprintf(out, "%s%s", word == words ? "" : " ", plain ? "" : "'");
        for (const char *c = *word; *c; c++)
            (void)(*c == '\'' ? fputs("'\\''", out) : fputc(*c, out));
        if (!plain) (void)fputc('\'', out);
    }
    return rill_text_close(&text, out);
}
