/* Where a stream can be read by index, each thread runs a block of its own stream, and the states
 * are joined at the meeting. Any other stream is run by thread 0, whose tasks the others take. */
#include "exec/teamwork.h"

#include "base/mix.h"
#include "exec/drive.h"
#include "exec/kinship.h"
#include "exec/meeting.h"

#include <omp.h>
#include <string.h>

/* Blocks do not stop for each other's failures, so they must not be as good as endless. */
#define LONGEST_IN_BLOCKS ((uint64_t)1 << 32)

typedef struct member {
    rill_attendee attendee;
    rill_failure failure;
    uint64_t digest;
    rill_join join; /* of its block */
    const rill_errand *errand;
    bool in_blocks;
    bool ran;         /* the work is done, so the meeting hands out its result */
    bool sum_is_made; /* by the thread that told this one, which has the same */
    bool met;
    rill_meeting meeting;
} member;

static void note(member *m, rill_status status) {
    if (status && !m->failure.status) rill_failure_keep(&m->failure, status);
}

static void move_failure(member *to, member *from) {
    if (to == from) return;
    rill_failure_clear(&to->failure);
    to->failure = from->failure;
    from->failure = (rill_failure){0};
}

/* The lowest thread's failure is kept, which in blocks is the earliest element's. */
static void absorb(member *left, member *right) {
    if (left->failure.status) return;
    if (right->failure.status)
        move_failure(left, right);
    else if (left->digest != right->digest)
        note(left, rill_fail(RILL_ERR_ARGUMENT, "team: the threads' streams or terminals differ"));
    else
        note(left, rill_join_take(&left->join, &right->join));
}

/* A state may lean on the arena of the thread that made it, so none outlasts the meeting. */
static void merge(rill_attendee *left, rill_attendee *right) {
    absorb((member *)left, (member *)right);
    rill_join_free(&((member *)right)->join);
}

static void copy_outputs(const member *from, const member *to) {
    for (size_t i = 0; i < RILL_LENGTH(from->errand->outputs.results); i++) {
        const rill_result_place source = from->errand->outputs.results[i];
        void *const target = to->errand->outputs.results[i].at;
        if (target != source.at && source.size) memcpy(target, source.at, source.size);
    }
}

static bool has_outputs(const member *m) {
    return m->ran && (!m->failure.status || m->errand->outputs.after_failure);
}

static void conclude(rill_attendee *first, rill_attendee *own) {
    member *const all = (member *)first;
    member *const last = (member *)own;
    if (!all->failure.status && all->in_blocks)
        note(all, rill_drive_finish(&all->join, all->errand->result));
    rill_join_free(&all->join);
    if (has_outputs(all)) copy_outputs(all, last);
    move_failure(last, all);
}

static void tell(rill_attendee *own, rill_attendee *other) {
    const member *const from = (const member *)own;
    member *const to = (member *)other;
    if (from->failure.status) rill_failure_keep(&to->failure, rill_failure_report(&from->failure));
    if (!has_outputs(from)) return;
    copy_outputs(from, to);
    to->sum_is_made = to->errand->outputs.sum == from->errand->outputs.sum;
}

static void act(rill_attendee *own) {
    const member *const m = (const member *)own;
    if (m->ran && !m->sum_is_made) rill_outputs_add(&m->errand->outputs, m->failure.status);
}

static const rill_agenda agenda = {merge, conclude, tell, act};

static void meet(member *m) {
    m->met = true;
    const rill_status status = rill_meeting_open(&m->meeting);
    if (status)
        rill_failure_keep(&m->failure, status);
    else
        rill_meeting_hold(&m->meeting, &m->attendee, &agenda);
}

static rill_status run_block(rill_run *run, const rill_segment *segment, void *context) {
    member *const m = context;
    m->join.collector = m->errand->collector;
    m->digest = rill_mix(m->digest, segment->extent);
    m->ran = true;
    note(m, rill_drive_block(run, segment, (uint32_t)omp_get_num_threads(),
                             (uint32_t)omp_get_thread_num(), &m->join));
    meet(m);
    rill_join_free(&m->join);
    return m->failure.status;
}

static void follow_thread_0(member *m, rill_pipeline *p) {
    const rill_errand *const e = m->errand;
    if (m->meeting.thread == 0) {
        p->settings.parallel = p->settings.as_sequential = true;
        p->settings.threads = m->meeting.threads;
        note(m, e->collector ? rill_evaluate(p, e->collector, e->result)
                             : rill_execute(p, e->goal, e->ending, e->context));
    }
    m->ran = true;
    rill_meeting_recess();
    rill_meeting_hold(&m->meeting, &m->attendee, &agenda);
}

/* Whether equal collectors can each take a block, and need not hear of each other until the end. */
static bool works_apart(const rill_collector *c, const rill_pipeline *p) {
    if (!c || c->in_order || c->stopping || c->holds_owner) return false;
    if (c->counts_only && p->flags & RILL_FLAG_SIZED) return false;
    return c->merging != RILL_MERGE_SHARED || !c->state.size;
}

/* Whether the plan is one segment that any thread can read anywhere. */
static rill_status is_indexed(rill_pipeline *p, const rill_collector *c, bool *out) {
    uint32_t traits = 0;
    for (size_t i = 0; i < p->stage_count; i++) traits |= p->stages[i]->traits;
    *out = p->source->flags & RILL_FLAG_INDEXED && p->source->extent <= LONGEST_IN_BLOCKS;
    if (!*out || !(traits & (RILL_STAGE_STATEFUL | RILL_STAGE_NEEDS_ALL | RILL_STAGE_RENUMBERS)))
        return RILL_OK;
    rill_run run;
    rill_plan plan;
    rill_goal goal = rill_goal_of(c);
    goal.dry = true;
    rill_run_begin(&run, &p->settings);
    const rill_status status = rill_plan_build(&plan, &run, p, goal);
    *out = !status && plan.segment.source == p->source && !plan.segment.in_order;
    rill_plan_free(&plan);
    rill_run_finish(&run);
    return status;
}

static uint64_t digest_of(const rill_pipeline *p, const rill_errand *e, bool in_blocks) {
    const rill_collector *const c = e->collector;
    uint64_t digest = rill_mix(rill_pipeline_digest(p), e->digest);
    digest = rill_mix(digest, p->settings.grain << 1 | in_blocks);
    digest = rill_mix(digest, (uintptr_t)e->ending);
    digest = rill_mix(digest, c ? rill_collector_digest(c) : 0);
    for (size_t i = 0; i < RILL_LENGTH(e->outputs.results); i++)
        digest = rill_mix(digest, e->outputs.results[i].size);
    return digest;
}

rill_status rill_refuse_owner(const char *name) {
    return rill_fail(RILL_ERR_ARGUMENT, "%s: a team cannot share a result that owns memory", name);
}

static rill_status prepare(member *m, rill_pipeline *p) {
    const rill_collector *const c = m->errand->collector;
    if (c && rill_result_owns_memory(c)) return rill_refuse_owner(c->name);
    if (p->counts_dropped)
        return rill_fail(RILL_ERR_ARGUMENT, "count_dropped: a team's stream cannot be counted");
    const rill_status status =
        works_apart(c, p) && !p->settings.progress ? is_indexed(p, c, &m->in_blocks) : RILL_OK;
    m->digest = digest_of(p, m->errand, m->in_blocks);
    return status;
}

rill_status rill_teamwork(rill_status own, rill_pipeline *pipeline, const rill_errand *errand) {
    member m = {.errand = errand};
    note(&m, own ? own : prepare(&m, pipeline));
    if (!m.failure.status && m.in_blocks)
        note(&m, rill_execute(pipeline, rill_goal_of(errand->collector), run_block, &m));
    if (!m.met) meet(&m);
    if (!m.failure.status && !m.in_blocks) follow_thread_0(&m, pipeline);
    rill_meeting_close(&m.meeting);
    const rill_status status = rill_failure_report(&m.failure);
    rill_failure_clear(&m.failure);
    return status;
}
