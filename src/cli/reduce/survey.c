#include "cli/reduce/survey.h"

#include "base/text.h"
#include "cli/reduce/join.h"
#include "cli/reduce/read.h"
#include "cli/reduce/repeats.h"
#include "cli/reduce/transcript.h"
#include "tool/options.h"
#include "tool/ranks.h"

typedef struct surveying {
    reduce_job *job;
    bool has_first; /* the job's field is that of the first file with the dataset */
    rill_text text;
    reduce_transcript codec;
} surveying;

static rill_status begin_text(surveying *s) {
    s->codec.out = rill_text_open(&s->text);
    return s->codec.out ? RILL_OK : rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
}

/* Collective. Gives what this rank wrote, or else what all did, to release with free(). */
static rill_status end_text(surveying *s, rill_status status, bool of_all, char **out) {
    char *const own = s->codec.out ? rill_text_close(&s->text, s->codec.out) : NULL;
    if (!status && !own) status = rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    *out = own;
    if (!of_all) return cli_ranks_agree(status);
    status = cli_ranks_gather(status, own, own ? strlen(own) : 0, out, &(size_t){0});
    free(own);
    return status;
}

static rill_status read_first(surveying *s, size_t file, rill_catalog *catalog,
                              const rill_dataset *dataset) {
    reduce_job *const job = s->job;
    s->has_first = true;
    const rill_status status =
        reduce_read_field(job, file, catalog, dataset, &job->arena, &job->field);
    return status ? status : reduce_find_axes(job, &job->field, &job->axes);
}

static rill_status visit(void *context, size_t file, rill_catalog *catalog,
                         const rill_dataset *dataset) {
    surveying *const s = context;
    if (!dataset) return RILL_OK;
    const bool is_first = !s->has_first;
    rill_status status = is_first ? read_first(s, file, catalog, dataset) : RILL_OK;
    if (status || s->job->options->operand_count == 1) return status;
    reduce_arena arena = {0};
    reduce_field field = s->job->field;
    reduce_field piece;
    if (!is_first) status = reduce_read_field(s->job, file, catalog, dataset, &arena, &field);
    if (!status) status = reduce_cut_piece(s->job, &field, &arena, &piece);
    if (!status) reduce_transcribe_field(&s->codec, &piece);
    reduce_arena_free(&arena);
    return status;
}

static rill_status visit_first(void *context, size_t file, rill_catalog *catalog,
                               const rill_dataset *dataset) {
    surveying *const s = context;
    if (!dataset) return RILL_OK;
    const rill_status status = read_first(s, file, catalog, dataset);
    if (!status) reduce_transcribe_field(&s->codec, &s->job->field);
    return status ? status : rill_fail(RILL_ERR_EMPTY, "no more is needed");
}

/* Rank 0 reads the first field for all. Files that cannot be streamed are left to fail again. */
static rill_status share_first(surveying *s) {
    const cli_options *const o = s->job->options;
    rill_status status = begin_text(s);
    if (!status && cli_rank() == 0) {
        rill_dataset_options reading = cli_dataset_options(o);
        reading.visit = visit_first;
        reading.context = s;
        rill_stream stream = rill_of_datasets(o->operands, o->operand_count, &reading);
        status = rill_stream_status(&stream);
        rill_close(&stream);
        if (!s->has_first || status == RILL_ERR_EMPTY) status = RILL_OK;
    }
    char *text;
    status = end_text(s, status, true, &text);
    if (!status && *text && !s->has_first) {
        reduce_transcribe_field(&(reduce_transcript){.at = text, .arena = &s->job->arena},
                                &s->job->field);
        s->has_first = true;
        status = reduce_find_axes(s->job, &s->job->field, &s->job->axes);
    }
    free(text);
    return status;
}

static rill_status join(reduce_job *job, const char *text) {
    reduce_arena arena = {0};
    reduce_transcript codec = {.at = text, .arena = &arena};
    reduce_field *const pieces = reduce_new(&arena, job->options->operand_count, sizeof *pieces);
    size_t n = 0;
    while (text && *codec.at && n < job->options->operand_count)
        reduce_transcribe_field(&codec, &pieces[n++]);
    const rill_status status = n ? reduce_join(job, pieces, n) : RILL_OK;
    reduce_arena_free(&arena);
    return status;
}

rill_status reduce_survey(reduce_job *job, cli_input *input) {
    surveying s = {.job = job};
    *input = (cli_input){.options = job->options};
    rill_status status = cli_rank_count() > 1 ? share_first(&s) : RILL_OK;
    if (!status) status = cli_ranks_agree(begin_text(&s));
    if (status) return status;
    const cli_reading reading = {.visit = visit,
                                 .context = &s,
                                 .renumber = true,
                                 .keep_nans = job->weighted,
                                 .watches_infinities = job->op != REDUCE_MIN &&
                                                       job->op != REDUCE_MAX &&
                                                       job->op != REDUCE_COUNT,
                                 .one_unit = true,
                                 .quiet = true};
    cli_input_open_as(input, job->options, NULL, reading);
    job->kind = rill_stream_type(&input->values).kind;
    char *pieces;
    status = end_text(&s, rill_stream_status(&input->values), input->own_files, &pieces);
    if (!status) status = join(job, pieces);
    free(pieces);
    if (!status && cli_rank() == 0) status = reduce_check_operands(job->options);
    if (!status && job->weights_path) status = reduce_read_weights(job, input);
    return cli_ranks_agree(status);
}
