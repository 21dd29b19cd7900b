#include "mpi/ranks.h"

#include "base/error.h"
#include "io/partial.h"
#include "mpi/checks.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* The first collective has this size and one op, whatever each rank was given. */
typedef struct greeting {
    int32_t failed; /* the lowest rank that has, or the number of ranks */
    uint32_t whole; /* a digest of the size of what the ranks shared out, or one of these: */
    rill_parcel parcel;
} greeting;

/* The lower prevails. Ranks may shard different streams, unless each takes its own rank's share. */
enum { NOT_BY_RANK, UNEQUAL, FIRST_DIGEST };

static uint32_t whole_of(const rill_ranks *ranks, rill_shard_info shard) {
    if (shard.count != (uint64_t)ranks->size || shard.index != (uint64_t)ranks->rank)
        return NOT_BY_RANK;
    return FIRST_DIGEST + (uint32_t)(shard.whole % (UINT32_MAX - FIRST_DIGEST));
}

/* No call to MPI is made under the lock, since MPI may hold its own when it calls back. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rill_ranks *living;

/* It is invalid again once MPI_Finalize has begun. Nothing is kept after that. */
static int key = MPI_KEYVAL_INVALID;
static int key_code;

/* An op has no context and may run on any thread, so the datatype tells whose call it serves. */
static rill_partial *packed_for(MPI_Datatype type) {
    (void)pthread_mutex_lock(&lock);
    const rill_ranks *r = living;
    while (r && r->greeting != type) r = r->next;
    rill_partial *const packed = r ? r->packed : NULL;
    (void)pthread_mutex_unlock(&lock);
    return packed;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature. */
static void greet(void *in, void *inout, int *count, MPI_Datatype *type) {
    rill_partial *const packed = packed_for(*type);
    const greeting *const from = in;
    greeting *const into = inout;
    for (int i = 0; i < *count; i++) {
        if (from[i].failed < into[i].failed) into[i].failed = from[i].failed;
        if (from[i].whole != into[i].whole)
            into[i].whole = from[i].whole && into[i].whole ? UNEQUAL : NOT_BY_RANK;
        rill_private_parcel_merge(packed, &from[i].parcel, &into[i].parcel);
    }
}

/* Returns, on every rank, the status and the message of one. */
static rill_status hear_from(const rill_ranks *ranks, int failed, rill_status own) {
    struct {
        rill_status status;
        char message[RILL_MESSAGE_SIZE];
    } report = {own, ""};
    (void)snprintf(report.message, sizeof report.message, "%s", rill_last_error());
    const rill_status status =
        rill_checked(MPI_Bcast(&report, sizeof report, MPI_BYTE, failed, ranks->comm));
    return status ? status : rill_fail(report.status, "rank %d: %s", failed, report.message);
}

rill_status rill_ranks_agree(const rill_ranks *ranks, rill_status own) {
    int failed = own ? ranks->rank : ranks->size;
    const rill_status status =
        rill_checked(MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, ranks->comm));
    if (status || failed == ranks->size) return status ? status : own;
    return hear_from(ranks, failed, own);
}

rill_status rill_ranks_meet(rill_ranks *ranks, rill_status own, rill_partial *partial,
                            rill_outcome *outcome) {
    greeting g = {0};
    if (!own) own = rill_private_parcel_pack(partial, &g.parcel);
    g.failed = own ? ranks->rank : ranks->size;
    if (!own) g.whole = whole_of(ranks, partial->shard);
    ranks->packed = own || !g.parcel.size ? NULL : partial;
    const rill_status status = rill_checked(
        MPI_Allreduce(MPI_IN_PLACE, &g, 1, ranks->greeting, ranks->greet, ranks->comm));
    if (status) return status;
    if (g.failed < ranks->size) return hear_from(ranks, g.failed, own);
    if (g.whole == UNEQUAL)
        return rill_fail(RILL_ERR_FORMAT, "the ranks have shards of streams of different sizes; "
                                          "do not shard a stream that is a rank's own");
    *outcome = g.parcel.size ? RILL_MERGED : g.parcel.plain ? RILL_NEEDS_ROOT : RILL_NEEDS_ALL;
    return rill_private_parcel_unpack(partial, &g.parcel);
}

static void free_handles(rill_ranks *r) {
    if (r->greet != MPI_OP_NULL) (void)MPI_Op_free(&r->greet);
    if (r->greeting != MPI_DATATYPE_NULL) (void)MPI_Type_free(&r->greeting);
    (void)MPI_Comm_free(&r->comm);
}

static void disband(rill_ranks *r) {
    (void)pthread_mutex_lock(&lock);
    rill_ranks **link = &living;
    while (*link != r) link = &(*link)->next;
    *link = r->next;
    (void)pthread_mutex_unlock(&lock);
    free_handles(r);
    free(r);
}

static int on_free(MPI_Comm comm, int keyval, void *ranks, void *extra) {
    (void)comm, (void)keyval, (void)extra;
    disband(ranks);
    return MPI_SUCCESS;
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, and need not delete any other's. */
static int on_finalize(MPI_Comm comm, int keyval, void *value, void *extra) {
    (void)comm, (void)keyval, (void)value, (void)extra;
    for (rill_ranks *r = living, *next; r; r = next) {
        next = r->next;
        (void)MPI_Comm_delete_attr(r->callers, key);
    }
    return MPI_Comm_free_keyval(&key);
}

static void make_key(void) {
    int last;
    key_code = MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &last, NULL);
    if (key_code != MPI_SUCCESS) return;
    key_code = MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key, NULL);
    if (key_code == MPI_SUCCESS) key_code = MPI_Comm_set_attr(MPI_COMM_SELF, last, NULL);
    (void)MPI_Comm_free_keyval(&last);
}

static rill_status equip(rill_ranks *r) {
    rill_status status = rill_checked(key_code);
    if (!status) status = rill_checked(MPI_Comm_set_errhandler(r->comm, MPI_ERRORS_RETURN));
    if (!status)
        status = rill_checked(MPI_Type_contiguous(sizeof(greeting), MPI_BYTE, &r->greeting));
    if (!status) status = rill_checked(MPI_Type_commit(&r->greeting));
    return status ? status : rill_checked(MPI_Op_create(greet, true, &r->greet));
}

/* All ranks keep the duplicate or none does, or some would later make one alone. */
static rill_status form(MPI_Comm comm, rill_ranks **out) {
    rill_ranks made = {.callers = comm, .greeting = MPI_DATATYPE_NULL, .greet = MPI_OP_NULL};
    rill_status status = rill_checked(MPI_Comm_rank(comm, &made.rank));
    if (!status) status = rill_checked(MPI_Comm_size(comm, &made.size));
    if (!status) status = rill_checked(MPI_Comm_dup(comm, &made.comm));
    if (status) return status;
    rill_ranks *const r = rill_private_allocate(1, sizeof *r);
    status = rill_ranks_agree(&made, r ? equip(&made) : RILL_ERR_NO_MEMORY);
    if (status || !r) {
        free_handles(&made);
        free(r);
        return status ? status : RILL_ERR_NO_MEMORY;
    }
    *r = made;
    (void)pthread_mutex_lock(&lock);
    r->next = living;
    living = r;
    (void)pthread_mutex_unlock(&lock);
    r->kept = key != MPI_KEYVAL_INVALID && MPI_Comm_set_attr(comm, key, r) == MPI_SUCCESS;
    *out = r;
    return RILL_OK;
}

rill_status rill_ranks_join(MPI_Comm comm, rill_ranks **out) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int found = 0;
    rill_status status = rill_check_communicator(comm);
    if (status) return status;
    (void)pthread_once(&once, make_key);
    if (key != MPI_KEYVAL_INVALID) status = rill_checked(MPI_Comm_get_attr(comm, key, out, &found));
    return status || found ? status : form(comm, out);
}

void rill_ranks_leave(rill_ranks *ranks) {
    if (!ranks->kept) disband(ranks);
}
