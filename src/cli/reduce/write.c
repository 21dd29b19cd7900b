#include "cli/reduce/write.h"

#include "tool/draft.h"
#include "tool/label.h"
#include "tool/output.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool ends_in(const char *path, const char *ending) {
    const char *const dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static reduce_format *format_of(const char *path) {
#ifdef HAVE_NETCDF
    if (ends_in(path, ".nc")) return reduce_write_netcdf;
#endif
    return ends_in(path, ".npy")   ? reduce_write_npy
           : ends_in(path, ".csv") ? reduce_write_csv
                                   : NULL;
}

static bool is_file(const char *path, const struct stat *file) {
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

/* A merge knows the inputs of its job only by their contents. */
static bool is_input(const reduce_job *job, const char *path) {
    const cli_options *const o = job->options;
    struct stat file;
    if (stat(path, &file) != 0) return false;
    for (size_t i = 0; i < o->operand_count; i++)
        if (is_file(o->operands[i], &file)) return true;
    return is_file(job->weights_path, &file) ||
           (o->merging && S_ISREG(file.st_mode) && cli_label_has_file(o->label, path));
}

int reduce_check_output(const reduce_job *job) {
    const cli_options *const o = job->options;
    const cli_command *const command = o->called;
    if (!o->output) return CLI_SUCCESS;
    if (o->save) return cli_wrong_call(command, "--save writes a part; give -o to 'rill merge'");
    if (o->shards > 1)
        return cli_wrong_call(command, "a shard's result would pass for that of all the data; "
                                       "use --save, and give -o to 'rill merge'");
    if (o->json)
        return cli_wrong_call(command, "--json prints the result, and -o writes it; choose one");
    if (!format_of(o->output) && ends_in(o->output, ".nc"))
        return cli_wrong_call(
            command, "this rill was built without libnetcdf, so it cannot write '%s'", o->output);
    if (!format_of(o->output))
        return cli_wrong_call(command, "-o takes a name that ends in .nc, .npy or .csv, not '%s'",
                              o->output);
    if (is_input(job, o->output))
        return cli_wrong_call(command, "-o would replace '%s', which is an input", o->output);
    return CLI_SUCCESS;
}

typedef struct writing {
    const reduce_job *job;
    reduce_result *result;
    reduce_format *format;
} writing;

static rill_status write_draft(void *context, const char *draft) {
    const writing *const w = context;
    FILE *const out = fopen(draft, "wbe");
    rill_status status = RILL_OK;
    bool lost = !out;
    if (out) {
        status = w->format(out, w->job, w->result);
        lost = ferror(out);
        lost |= fclose(out) != 0;
    }
    if (status) return rill_fail(status, "%s: %s", draft, rill_last_error());
    return lost ? rill_fail(RILL_ERR_IO, "%s: cannot be written: %m", draft) : RILL_OK;
}

rill_status reduce_write(reduce_job *job, reduce_result *result) {
    const char *const path = job->options->output;
    if (path) return cli_write_whole(path, write_draft, &(writing){job, result, format_of(path)});
    return (job->options->json ? reduce_write_json : reduce_write_table)(stdout, job, result);
}
