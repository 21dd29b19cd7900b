/* The contract of a collector. Every terminal is one, run by the same driver. */
#ifndef RILL_PIPELINE_COLLECTOR_H
#define RILL_PIPELINE_COLLECTOR_H

#include "pipeline/members.h"
#include "pipeline/tiling.h"
#include "pipeline/worker.h"

#include <rill/collector.h>

struct rill_decoder;
struct rill_encoder;

/* How many states a run keeps, from the cheapest rule to the strictest. */
typedef enum rill_merging {
    RILL_MERGE_SHARED,    /* one, which all workers use at once */
    RILL_MERGE_ANY_ORDER, /* one a worker: neither order nor cuts can change the result */
    RILL_MERGE_IN_ORDER,  /* one a run of leaves, combined in order: cuts cannot change it */
    RILL_MERGE_BY_LEAF    /* one a leaf, combined over a tree that depends on indexes alone */
} rill_merging;

/* Whether a collector short-circuits. If so, it sets `satisfied` in its worker to stop the run. */
typedef enum rill_stopping {
    RILL_STOP_NEVER,
    RILL_STOP_AT_FIRST, /* earlier runs go on, as they may have a better answer */
    RILL_STOP_AT_ANY    /* every run stops, and unstarted tasks are cancelled */
} rill_stopping;

/* A collector to which another passes elements. */
typedef struct rill_branch {
    const rill_collector *collector; /* null past the last */
    size_t offset;                   /* of its state in the other's */
    bool filtered;                   /* it may get only some of them */
} rill_branch;

/* States arrive zeroed, and may be moved by copying their bytes. The driver puts the collector's
 * name before the message of any failure but that of `bind`. */
typedef struct rill_collector_ops {
    const char *name;
    /* Checks the arguments and `input`, and fills in the rest of the rill_collector. */
    rill_status (*bind)(rill_collector *c);
    /* Optional. If it fails, the state is not destroyed. */
    rill_status (*supply)(const rill_collector *c, void *state);
    /* The batch holds 1 to RILL_BATCH_MAX elements. Its offsets need not ascend. */
    rill_status (*accumulate)(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker);
    /* Optional, and used only if `many` was set. Adds each element i of the batch to the supplied
     * state at states + ids[i] * stride. */
    rill_status (*scatter)(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker);
    /* Optional, for a terminal's shared state. The indexes are then run in rounds, and this is
     * called on the caller's thread before each, while no worker is at work. `done` indexes have
     * been run. It sets about how many the round should take, at least 1, unless they come in
     * windows. */
    rill_status (*start_round)(const rill_collector *c, void *state, uint64_t done,
                               uint64_t *length);
    /* Optional, for one whose `scatter` leaves the states to rill_scatter_to. Its i-th child. */
    rill_branch (*branch)(const rill_collector *c, size_t i);
    /* Adds `right` to `left`. Both are destroyed later, whatever it returns. */
    rill_status (*combine)(const rill_collector *c, void *left, void *right);
    /* Writes the result, only on success. The state is destroyed afterwards. */
    rill_status (*finish)(const rill_collector *c, void *state, void *result);
    /* Optional. */
    void (*destroy)(const rill_collector *c, void *state);
    /* Optional, as a pair; see codec.h. `save` writes the collector's parameters and the state.
     * `load` checks those parameters, and adds what was saved to a supplied state as later
     * elements. Its bytes come from users' files. Both leave any failure in their last argument. */
    void (*save)(const rill_collector *c, void *state, struct rill_encoder *out);
    void (*load)(const rill_collector *c, void *state, struct rill_decoder *in);
    /* Optional. Moves a run's last state into one that is only supplied and will outlast the run,
     * which it may fork as `finish` may. Both are destroyed later. Others leave a run as bytes. */
    rill_status (*move)(const rill_collector *c, void *to, void *from);
    /* Optional. Frees what a finished result owns. */
    void (*release)(const rill_collector *c, void *result);
    /* Optional. Frees what the collector itself owns, whether or not it was bound. */
    void (*dispose)(rill_collector *c);
} rill_collector_ops;

/* The first member of each collector's own struct. */
struct rill_collector {
    const rill_collector_ops *ops;
    const char *name;     /* for messages: that of `ops`, or of the terminal that it serves */
    rill_type input;      /* set before `bind` */
    rill_members members; /* likewise */
    bool many;      /* likewise: there will be a state for each group, so it should be small */
    uint32_t depth; /* likewise: how many collectors it is inside */
    _Atomic uint32_t other_owners;
    rill_collector *next_to_free;
    const char *unsavable; /* once bound: the name of a collector in it that has no `save` */
    rill_type state;       /* only its size and alignment count */
    size_t state_owns;     /* bytes that each state is known to have elsewhere */
    bool state_grows;      /* and it may have any number more */
    rill_type result;
    rill_merging merging;
    rill_stopping stopping;
    bool in_order;       /* the calling thread must get all the elements, in order */
    bool pinned;         /* its state holds one that must never move */
    bool cannot_combine; /* it works only with one shared state */
    bool plain_result;   /* it has a `release`, but that would free nothing */
    bool holds_owner;    /* a collector in it has a result that owns memory */
    bool may_be_endless; /* it is of use without an end */
    bool positions;      /* it reads positions from its batches */
    bool places;         /* it takes them as places in the caller's array */
    bool sees_order;     /* whatever its merging, each run must come in encounter order */
    bool counts_only;    /* it takes a batch of any count, with no data */
    bool lists_only;     /* its result is a rill_array of the elements */
    bool takes_columns;  /* it heeds these parts of its worker's rill_form */
    bool takes_masks;
    bool takes_rows;
    const rill_tiling *tiling; /* null, or the order of positions that it is quickest in */
    uint64_t parameters;       /* a digest of any that its sizes and kernels do not show */
    uintptr_t signature;       /* of the caller's kernels that it runs; see rill_kernel_signature */
};

/* While a worker has one, it gets the elements of every collector that has no branches. */
typedef struct rill_recorder {
    void (*record)(struct rill_recorder *self, const rill_collector *c, const uint32_t *ids,
                   const rill_batch *batch);
} rill_recorder;

static inline rill_status rill_scatter_to(const rill_collector *c, void *states, size_t stride,
                                          const uint32_t *ids, const rill_batch *batch,
                                          rill_worker *worker) {
    if (!worker->recorder || c->ops->branch)
        return c->ops->scatter(c, states, stride, ids, batch, worker);
    worker->recorder->record(worker->recorder, c, ids, batch);
    return RILL_OK;
}

/* A zeroed collector of `size` bytes, or null. A maker that gets null returns
 * rill_collector_no_memory(). */
void *rill_collector_new(size_t size, const rill_collector_ops *ops);

/* A collector that fails to bind, for lack of memory. */
rill_collector *rill_collector_no_memory(void);

/* A collector that fails to bind, with `status` and the calling thread's present message. */
rill_collector *rill_collector_failed(rill_status status);

/* A collector with no fields of its own. Never null. */
rill_collector *rill_collector_plain(const rill_collector_ops *ops);

/* Gives `c` the name of the terminal that it serves, and returns it. */
rill_collector *rill_collector_named(rill_collector *c, const char *name);

/* Tells `c`, before it is bound, what is in its records. Harmless on null. Returns it. */
rill_collector *rill_collector_knowing(rill_collector *c, rill_members members);

/* For `bind`. Fails unless the input is of `type`, with members that are fit for that use. */
rill_status rill_collector_expect(const rill_collector *c, rill_type type, rill_record_use use);

/* Sets `input` and calls `bind`. Fails on null. */
rill_status rill_collector_bind(rill_collector *c, rill_type input);

/* Fails unless the caller's `out`, of `size` bytes, fits a bound collector's result. */
rill_status rill_collector_check_result(const rill_collector *c, const void *out, size_t size);

/* Binds a collector that `parent` feeds, and makes the parent's needs cover the child's. The child
 * has `many` states if the parent has, or if it was already marked so. It gets new elements of the
 * type `made`, or the parent's own if that is null. */
rill_status rill_collector_bind_child(rill_collector *parent, rill_collector *child,
                                      const rill_type *made);

/* Save and load a state behind a mark made of its `ops` name, which so is part of the saved format,
 * and its input type. A parent calls these for its
 * children. */
void rill_state_save(const rill_collector *c, void *state, struct rill_encoder *out);
void rill_state_load(const rill_collector *c, void *state, struct rill_decoder *in);

/* Gives a bound collector one more owner, who calls rill_collector_free. Returns it. */
rill_collector *rill_collector_retain(const rill_collector *c);

static inline bool rill_result_owns_memory(const rill_collector *c) {
    return c->ops->release && !c->plain_result;
}

/* A number that equal bound collectors share, whichever threads made them. */
uint64_t rill_collector_digest(const rill_collector *c);

/* Frees what a finished result owns, if anything. */
void rill_result_release(const rill_collector *c, void *result);

/* A `combine` for states that are a uint64_t count, and a `finish` for a state that starts with its
 * result and owns nothing. */
rill_status rill_counts_combine(const rill_collector *c, void *left, void *right);
rill_status rill_state_is_result(const rill_collector *c, void *state, void *result);

/* Zeroes and supplies a state, and destroys one. */
rill_status rill_state_supply(const rill_collector *c, void *state);
void rill_state_destroy(const rill_collector *c, void *state);

#endif
