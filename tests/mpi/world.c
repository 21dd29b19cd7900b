#include "tests/mpi/world.h"

#include "base/memory.h"

#include <stdio.h>
#include <unistd.h>

int rank, ranks;
traffic seen;

/* A library that reports at the end of a job does so from here, after rill has tidied up. */
static int last_words(MPI_Comm comm, int key, void *value, void *extra) {
    (void)comm, (void)key, (void)value, (void)extra;
    uint64_t count = 0;
    rill_stream s = rill_range(0, 2);
    if (rill_mpi_collect(&s, rill_counting(), MPI_COMM_WORLD, &count, sizeof count) ||
        count != 2 * (uint64_t)ranks) {
        (void)fprintf(stderr, "during MPI_Finalize: %s\n", rill_last_error());
        _exit(1);
    }
    return MPI_SUCCESS;
}

static void stop_mpi(void) {
    MPI_Finalize();
    if (!seen.objects) return;
    (void)fprintf(stderr, "%d objects outlive MPI_Finalize\n", (int)seen.objects);
    _exit(1);
}

MPI_Comm world(void) {
    int provided, key;
    if (ranks) return MPI_COMM_WORLD;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, last_words, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    CHECK(atexit(stop_mpi) == 0);
    return MPI_COMM_WORLD;
}

MPI_Comm between_halves(void) {
    MPI_Comm half, between;
    MPI_Comm_split(world(), rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, world(), 1 - rank % 2, 0, &between);
    PMPI_Comm_free(&half);
    return between;
}

void fail_allocations_of_one_rank(rill_status (*scenario)(void)) {
    world();
    for (int last = 0; last <= (ranks > 1); last++) {
        const int victim = last * (ranks - 1);
        int struck = 1;
        for (int64_t n = 0; struck; n += 1 + n / 40) {
            rill_fail_allocation_after(rank == victim ? n : -1);
            const rill_status status = scenario();
            struck = rill_fail_allocation_after(-1) < 0;
            MPI_Bcast(&struck, 1, MPI_INT, victim, world());
            int worst = (int)status;
            MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_INT, MPI_MAX, world());
            CHECK_INT(status, worst);
            CHECK(status == RILL_OK || (struck && status == RILL_ERR_NO_MEMORY));
        }
    }
}

/* clang-format off */
#define WATCH(name, more_calls, more_objects, parameters, ...) \
    int MPI_##name parameters { \
        seen.calls += (more_calls); \
        seen.objects += (more_objects); \
        return PMPI_##name(__VA_ARGS__); \
    }
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own. */
WATCH(Allreduce, 1, 0, (const void *a, void *b, int n, MPI_Datatype t, MPI_Op op, MPI_Comm c),
      a, b, n, t, op, c)
WATCH(Iallreduce, 1, 1,
      (const void *a, void *b, int n, MPI_Datatype t, MPI_Op op, MPI_Comm c, MPI_Request *r),
      a, b, n, t, op, c, r)
WATCH(Wait, 0, -1, (MPI_Request *r, MPI_Status *s), r, s)
WATCH(Bcast, 1, 0, (void *a, int n, MPI_Datatype t, int root, MPI_Comm c), a, n, t, root, c)
int MPI_Send(const void *a, int n, MPI_Datatype t, int to, int tag, MPI_Comm c) {
    seen.calls++;
    seen.stretches += t == MPI_UINT64_T;
    return PMPI_Send(a, n, t, to, tag, c);
}
WATCH(Comm_dup, 1, 1, (MPI_Comm c, MPI_Comm *made), c, made)
WATCH(Comm_free, 0, -1, (MPI_Comm *c), c)
WATCH(Type_contiguous, 0, 1, (int n, MPI_Datatype t, MPI_Datatype *made), n, t, made)
WATCH(Type_free, 0, -1, (MPI_Datatype *t), t)
WATCH(Op_create, 0, 1, (MPI_User_function *f, int commutes, MPI_Op *made), f, commutes, made)
WATCH(Op_free, 0, -1, (MPI_Op *op), op)
WATCH(Comm_create_keyval, 0, 1,
      (MPI_Comm_copy_attr_function *f, MPI_Comm_delete_attr_function *g, int *key, void *extra),
      f, g, key, extra)
WATCH(Comm_free_keyval, 0, -1, (int *key), key)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
/* clang-format on */
