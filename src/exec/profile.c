#include "exec/profile.h"

#include "base/clock.h"
#include "base/memory.h"
#include "containers/array.h"
#include "exec/profile_data.h"

#include <pthread.h>
#include <string.h>

/* Smaller heap blocks come and go unseen too often to be taken for held. */
enum { LEAST_HEAP_BLOCK = 4096 };

_Atomic bool rill_profile_off;

/* The terminal of every profile that there was no memory for. It keeps inner streams silent. */
static rill_row lost;

static rill_row *row_of(rill_meter *meter) {
    return (rill_row *)meter;
}

static void hold(rill_row *row, int64_t bytes) {
    const int64_t held = atomic_fetch_add(&row->held, bytes) + bytes;
    int64_t peak = row->peak;
    while (held > peak && !atomic_compare_exchange_weak(&row->peak, &peak, held)) {
    }
}

/* Charges each barrier that the thread is working for. Freeing heap memory is not reported, so that
 * counts only if a barrier takes it itself, as it then keeps it to its end. */
static void watch_memory(int64_t bytes, bool heap) {
    const rill_gauge *gauge = rill_gauge_current();
    if (!gauge) return;
    if (heap && (bytes < LEAST_HEAP_BLOCK || !row_of(gauge->meter)->running)) return;
    for (; gauge; gauge = gauge->outer) {
        const bool same_as_outer = gauge->outer && gauge->outer->meter == gauge->meter;
        if (!same_as_outer && row_of(gauge->meter)->running) hold(row_of(gauge->meter), bytes);
    }
}

static void read_variable(void) {
    const char *const text = getenv("RILL_PROFILE"); // NOLINT(concurrency-mt-unsafe): read once
    if (text && *text && strcmp(text, "0") != 0)
        rill_memory_watcher = watch_memory;
    else
        rill_profile_off = true;
}

static void *zeroed_quietly(size_t bytes) {
    return rill_may_allocate_quietly(bytes) ? calloc(1, bytes) : NULL;
}

static rill_sheet *new_sheet(rill_profile *profile, rill_plan *plan, rill_pipeline *p) {
    rill_sheet *const sheet =
        zeroed_quietly(sizeof *sheet + (p->stage_count + 1) * sizeof(rill_row));
    if (!sheet) return NULL;
    sheet->pipeline = p;
    sheet->rows[0].sheet = sheet;
    for (size_t i = 0; i <= p->stage_count; i++) sheet->rows[i].profile = profile;
    for (size_t i = 0; i < p->stage_count; i++) p->stages[i]->meter = &sheet->rows[i + 1].meter;
    plan->meters.source = &sheet->rows[0].meter;
    plan->run->handover = &profile->handover.meter;
    return sheet;
}

static void free_sheet(rill_sheet *sheet) {
    for (size_t i = 0; i < sheet->substream_count; i++) free_sheet(sheet->substreams[i]);
    free(sheet);
}

static void begin_terminal(rill_plan *plan, rill_pipeline *p, const char *name) {
    rill_profile *const profile = zeroed_quietly(sizeof *profile);
    if (profile) profile->sheet = new_sheet(profile, plan, p);
    if (!profile || !profile->sheet) {
        free(profile);
        rill_profile_print_lost(name);
        plan->meters.terminal = &lost.meter;
        return;
    }
    profile->terminal.profile = profile->handover.profile = profile;
    profile->name = name;
    profile->workers = 1;
    profile->started = rill_now();
    profile->caller_started = rill_cpu_now();
    plan->run->consumer = plan->meters.terminal = &profile->terminal.meter;
}

/* A source plans the pipelines that it owns under its own name. Any other belongs to a kernel. */
static void begin_if_substream(const rill_row *owner, rill_plan *plan, rill_pipeline *p,
                               const char *name) {
    rill_sheet *const whole = owner->sheet;
    if (!whole || whole->more_substreams || strcmp(name, whole->pipeline->source->ops->name) != 0)
        return;
    rill_sheet *const substream =
        whole->substream_count < RILL_MOST_SUBSTREAMS ? new_sheet(owner->profile, plan, p) : NULL;
    if (substream)
        whole->substreams[whole->substream_count++] = substream;
    else
        whole->more_substreams = true;
}

void rill_profile_begin(rill_plan *plan, rill_pipeline *pipeline, rill_goal goal) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, read_variable);
    if (rill_profile_off) return;
    const rill_gauge *const current = rill_gauge_current();
    if (current)
        begin_if_substream(row_of(current->meter), plan, pipeline, goal.name);
    else if (!goal.inner)
        begin_terminal(plan, pipeline, goal.name);
}

rill_status rill_profile_barrier(rill_plan *plan, const rill_stage *stage, rill_source **out) {
    rill_row *const row = row_of(stage->meter);
    const rill_segment *const upstream = &plan->segment;
    rill_meter *const consumer = plan->run->consumer;
    const uint64_t started = rill_now();
    rill_gauge gauge;
    plan->run->consumer = stage->meter;
    row->running = true;
    rill_gauge_start(&gauge, stage->meter);
    const rill_status status = stage->ops->barrier(stage, plan->run, upstream, out);
    rill_gauge_stop(&gauge);
    row->running = false;
    row->wall = rill_now() - started;
    row->made = status ? 0 : (*out)->extent;
    plan->run->consumer = consumer;
    /* A bare array is read where it lies, with no chain to count it. */
    if (!row->meter.passes && rill_segment_elements(upstream)) {
        row->meter.in += upstream->extent;
        upstream->meter->out += upstream->extent;
    }
    return status;
}

void rill_profile_planned(const rill_plan *plan, size_t stages, rill_status status) {
    row_of(plan->meters.source)->sheet->planned = stages;
    if (status) rill_profile_ended(plan, status);
}

void rill_profile_ended(const rill_plan *plan, rill_status status) {
    rill_meter *const meter = plan->meters.terminal;
    if (!meter || meter == &lost.meter) return;
    row_of(meter)->profile->ended = true;
    meter->status = status;
    /* A known count, or an array that is handed over whole, needs no pass. */
    if (!status && !meter->passes && (plan->segment.flags & RILL_FLAG_SIZED))
        meter->in = plan->segment.size;
}

void rill_profile_finish(const rill_plan *plan) {
    rill_profile *const profile = row_of(plan->meters.terminal)->profile;
    if (!profile) return;
    profile->wall = rill_now() - profile->started;
    if (profile->ended)
        profile->serial = rill_cpu_now() - profile->caller_started - profile->caller_in_forks;
    rill_profile_print(profile, plan->run);
    free_sheet(profile->sheet);
    free(profile);
}

typedef struct forked {
    rill_task_fn *body;
    void *context;
    rill_gauge *forker;
} forked;

static bool run_task(void *context, uint32_t task, uint32_t tasks) {
    const forked *const f = context;
    rill_profile *const profile = row_of(f->forker->meter)->profile;
    rill_gauge gauge = {.meter = f->forker->meter, .outer = f->forker};
    rill_gauge *const before = rill_gauge_switch(&gauge);
    const uint64_t started = rill_now();
    const uint64_t used = rill_cpu_now();
    const bool cancel = f->body(f->context, task, tasks);
    if (profile) profile->in_tasks += rill_cpu_now() - used;
    if (profile && task) profile->busy[task] += rill_now() - started;
    (void)rill_gauge_switch(before);
    rill_gauge_flush(&gauge);
    return cancel;
}

uint32_t rill_profile_fork(rill_fork_shape shape, rill_task_fn *body, void *context) {
    rill_gauge *const forker = rill_gauge_current();
    if (!forker) return rill_fork(shape, body, context);
    rill_profile *const profile = row_of(forker->meter)->profile;
    const uint64_t used = rill_cpu_now();
    (void)rill_gauge_switch(NULL);
    const uint32_t tasks = rill_fork(shape, run_task, &(forked){body, context, forker});
    (void)rill_gauge_switch(forker);
    if (!profile) return tasks;
    profile->caller_in_forks += rill_cpu_now() - used;
    if (tasks > profile->workers) profile->workers = tasks;
    return tasks;
}

void rill_profile_path(uint64_t time) {
    rill_profile *const profile = row_of(rill_gauge_current()->meter)->profile;
    if (profile) profile->path += time;
}

void rill_profile_leaves(uint64_t indexes, uint64_t largest) {
    rill_profile *const profile = row_of(rill_gauge_current()->meter)->profile;
    if (!profile || indexes <= profile->indexes) return;
    profile->indexes = indexes;
    profile->largest_leaf = largest;
}
