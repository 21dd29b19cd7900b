#include "tool/progress.h"

#include "tool/output.h"

#include <stdio.h>
#include <unistd.h>

/* Only a carriage return moves the cursor, which every terminal understands. */
static void draw(void *ctx, uint64_t done, uint64_t total) {
    static const char full[] = "########################";
    const int length = (int)sizeof full - 1;
    const double share = total ? (double)done / (double)total : 0;
    cli_progress *progress = ctx;
    progress->width = fprintf(stderr, "\rreading [%-*.*s] %3d%%", length, (int)(share * length),
                              full, (int)(share * 100));
}

void cli_progress_watch(cli_progress *progress, rill_stream *s) {
    *progress = (cli_progress){0};
    if (cli_is_terminal(STDERR_FILENO)) rill_on_progress(s, draw, progress);
}

void cli_progress_erase(cli_progress *progress) {
    if (progress->width > 0) (void)fprintf(stderr, "\r%*s\r", progress->width, "");
    progress->width = 0;
}
