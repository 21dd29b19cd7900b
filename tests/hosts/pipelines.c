#include "tests/hosts/pipelines.h"

#include "tests/hosts/battery.h"
#include "tests/property/model.h"
#include "tests/property/runner.h"

#include <stdio.h>

enum { PIPELINES = 100, SIZE = 100, GRAIN = 16 };

static struct {
    recipe recipe;
    list elements;
    outcome want;
    bool fit;
} cases[PIPELINES];

void pipelines_prepare(void) {
    static bool prepared;
    if (prepared) return;
    prepared = true;
    battery_prepare();
    int fit = 0;
    for (size_t i = 0; i < PIPELINES; i++) {
        recipe_generate(&cases[i].recipe, i, 0, SIZE);
        cases[i].elements = model_elements(&cases[i].recipe);
        cases[i].fit = model_outcome(&cases[i].recipe, &cases[i].elements, &cases[i].want);
        fit += cases[i].fit;
    }
    CHECK(fit > PIPELINES * 3 / 4);
}

bool pipelines_hold(int threads) {
    for (size_t i = 0; i < PIPELINES; i++) {
        outcome got;
        if (!cases[i].fit) continue;
        if (!run_recipe(&cases[i].recipe, (run_mode){threads, GRAIN, 0, false}, &got) &&
            model_allows(&cases[i].recipe, &cases[i].elements, cases[i].want, got))
            continue;
        (void)printf("\npipeline %zu is wrong on %d threads\n", i, threads);
        return false;
    }
    const char *const fault = battery_fault(threads);
    if (fault) (void)printf("\n%s is wrong on %d threads\n", fault, threads);
    return !fault;
}
