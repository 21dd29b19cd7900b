#include "cli/reduce/part.h"

#include "base/text.h"
#include "cli/reduce/transcript.h"
#include "tool/label.h"

#include <inttypes.h>

static void code_job(reduce_transcript *c, reduce_job *job) {
    uint64_t op = job->op;
    uint64_t axes = job->axes;
    uint64_t kind = job->kind;
    reduce_transcribe_number(c, &op, REDUCE_STDDEV);
    reduce_transcribe_flag(c, &job->weighted);
    reduce_transcribe_number(c, &axes, (1U << RILL_MAX_AXES) - 1);
    reduce_transcribe_number(c, &kind, RILL_F64);
    reduce_transcribe_field(c, &job->field);
    job->op = (reduce_op)op;
    job->axes = (uint32_t)axes;
    job->kind = (rill_kind)kind;
}

static uint64_t hash_of(const reduce_numbers *numbers) {
    uint64_t hash = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        uint64_t bits;
        memcpy(&bits, (const uint64_t *)numbers->data + i, sizeof bits);
        hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15U + 1;
    }
    return hash;
}

/* Names may hold anything, so the last line says how far back the job starts. */
char *reduce_label_tail(reduce_job *job, const reduce_variable *weights) {
    rill_text text;
    reduce_transcript codec = {.out = rill_text_open(&text)};
    if (!codec.out) return NULL;
    if (job->weights_path) cli_label_write_file(codec.out, job->weights_path);
    if (weights) (void)fprintf(codec.out, "weights %016" PRIx64 "\n", hash_of(&weights->values));
    (void)fflush(codec.out);
    const size_t start = text.length;
    code_job(&codec, job);
    (void)fflush(codec.out);
    (void)fprintf(codec.out, "\n%zu", text.length - start);
    return rill_text_close(&text, codec.out);
}

static bool are_whole(const reduce_variable *list) {
    for (const reduce_variable *v = list; v; v = v->next) {
        if (!v->is_mapping && v->values.count != reduce_size(v)) return false;
        if (v->bounds && v->bounds->values.count != reduce_size(v->bounds)) return false;
    }
    return true;
}

/* The writers rely on this. */
static bool is_sound(const reduce_job *job) {
    const reduce_field *const field = &job->field;
    for (size_t k = 0; k < field->data.rank; k++) {
        const reduce_variable *const c = field->coordinates[k];
        const uint64_t length = job->axes >> k & 1 ? 1 : field->data.dimensions[k].length;
        if (c && (c->values.count != length || !are_whole(c))) return false;
    }
    return are_whole(field->others);
}

rill_status reduce_label_read(reduce_job *job) {
    const char *const label = job->options->label;
    const char *const end = strrchr(label, '\n');
    const uint64_t length = end ? strtoull(end + 1, NULL, 10) : 0;
    if (length && length <= (size_t)(end - label)) {
        reduce_transcript codec = {.at = end - length, .arena = &job->arena};
        code_job(&codec, job);
        if (!codec.damaged && codec.at == end && is_sound(job)) return RILL_OK;
    }
    return rill_fail(RILL_ERR_FORMAT, "%s: its label describes no reduction",
                     job->options->operands[0]);
}
