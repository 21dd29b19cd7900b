#include "study/scale/advice.h"

#include "study/scale/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts(const char *word, const char *start) {
    return strncmp(word, start, strlen(start)) == 0;
}

/* The words from the launcher on, or null. Its name may have a folder and a suffix. */
static char *const *find_launcher(char *const *words) {
    for (; *words; words++) {
        const char *const name = basename(*words);
        if (starts(name, "mpirun") || starts(name, "mpiexec") || strcmp(name, "srun") == 0)
            return words;
    }
    return NULL;
}

/* Whether one of the options is given a value that starts so, in its own word or in the next. */
static bool has_option(char *const *words, const char *const *options, const char *value) {
    for (; *words; words++)
        for (const char *const *option = options; *option; option++) {
            if (!starts(*words, *option)) continue;
            const char *const rest = *words + strlen(*option);
            const char *const given = *rest ? rest + (*rest == '=') : words[1];
            if (given && starts(given, value)) return true;
        }
    return false;
}

static void hint(const char *text) {
    (void)fprintf(stderr, "rill: %s\n", text);
}

void scale_advise(const scale_plan *plan) {
    static const char *const counts[] = {"-n", "-np", "--np", "--ntasks", NULL};
    static const char *const binds[] = {"--bind-to", "-bind-to", "--cpu-bind", NULL};
    static const char *const widths[] = {"-c", "--cpus-per-task", NULL};
    char *const *const launcher = find_launcher(plan->command);
    if (!plan->over_ranks) {
        if (launcher && has_option(launcher, counts, "{threads}"))
            hint("{threads} also sets the threads of each rank. To vary the ranks, use --ranks "
                 "and {ranks}");
        return;
    }
    const bool srun = launcher && strcmp(basename(*launcher), "srun") == 0;
    const bool unbound = launcher && has_option(launcher, binds, "none");
    const bool fitted = launcher && (srun ? has_option(launcher, widths, "")
                                          : scale_mentions(launcher, "={threads}") ||
                                                scale_mentions(launcher, ":{threads}"));
    if (scale_last(&plan->ranks) > 1 && strcmp(plan->bindings.words[0], "none") != 0 &&
        (unbound || !fitted))
        hint("--binding puts every rank's threads on the same cores, unless the launcher gives "
             "each rank its own");
    if (!launcher || fitted || unbound || scale_last(&plan->threads) == 1) return;
    if (srun)
        hint("srun may bind all of a rank's threads to one CPU. Give it -c {threads}");
    else if (!has_option(launcher, binds, "") && !getenv("OMPI_MCA_hwloc_base_binding_policy"))
        hint("the launcher may bind all of a rank's threads to one core. Give it --bind-to none, "
             "or with Open MPI --map-by slot:PE={threads}");
}
