/* Totals are summed by MPI_SUM over integers, which a switch can do in hardware. A message is the
 * words of each total, and a last one that counts the ranks in trouble. */
#include "io/together.h"
#include "mpi/checks.h"

#include <stdlib.h>
#include <string.h>

#define HAS_NULL ((int64_t)1)
#define IS_UNUSUAL ((int64_t)1 << 32)

/* So many totals first try the short message that holds usual values. */
enum { FEW = 32 };

/* A sum over the whole range. Its message, and then a copy to go back to, take the place of the
 * totals, so that no rank can lack the memory to take part. */
typedef struct flight {
    MPI_Request request;
    rill_total *totals;
    int64_t *words; /* null unless it is under way; allocated if there are no totals */
    size_t n;
    rill_spread spread;
} flight;

_Static_assert(sizeof(flight) <= sizeof(rill_mpi_request), "a request has room");
_Static_assert(sizeof(int64_t) * 2 * (RILL_MOST_WORDS + 1) <= sizeof(rill_total),
               "a total has room for two messages");
_Static_assert(RILL_MPI_MAX_TOTALS < INT32_MAX / RILL_MOST_WORDS, "MPI can count the words");

static rill_status check(size_t n, MPI_Comm comm, int *ranks) {
    rill_status status = rill_check_communicator(comm);
    if (!status) status = rill_checked(MPI_Comm_size(comm, ranks));
    if (status) return status;
    if (n > RILL_MPI_MAX_TOTALS)
        return rill_fail(RILL_ERR_LIMIT, "%zu totals are past the limit of 2^24", n);
    return *ranks > RILL_MOST_RANKS
               ? rill_fail(RILL_ERR_LIMIT, "%d ranks are past the limit of 2^28", *ranks)
               : RILL_OK;
}

static rill_status refuse_null(bool here) {
    return rill_fail(RILL_ERR_ARGUMENT,
                     here ? "the totals are null" : "another rank's totals or request are null");
}

static int length_of(const rill_spread *spread, size_t n) {
    return (int)n * spread->words + 1;
}

static rill_status board(flight *f, rill_total *totals, size_t n, int ranks) {
    *f = (flight){.totals = totals, .n = n, .spread = rill_private_spread_for(ranks, false)};
    const size_t length = (size_t)length_of(&f->spread, n);
    f->words = totals ? (void *)totals : rill_private_allocate(length, sizeof *f->words);
    if (!f->words) return RILL_ERR_NO_MEMORY;
    if (totals) {
        (void)rill_private_totals_spread(&f->spread, totals, n, f->words);
        memcpy(f->words + length, f->words, (length - 1) * sizeof *f->words);
    } else {
        memset(f->words, 0, length * sizeof *f->words);
    }
    f->words[length - 1] = totals ? 0 : HAS_NULL;
    return RILL_OK;
}

/* `code` is MPI's. */
static rill_status land(const flight *f, int code) {
    const size_t length = (size_t)length_of(&f->spread, f->n);
    rill_status status = rill_checked(code);
    if (!status && f->words[length - 1]) status = refuse_null(!f->totals);
    if (!f->totals) {
        free(f->words);
        return status;
    }
    if (status) memcpy(f->words, f->words + length, (length - 1) * sizeof *f->words);
    rill_private_totals_gather(&f->spread, f->words, f->n, f->totals);
    return status;
}

/* *unusual says, alike on all ranks, that some total did not fit and none has changed. */
static rill_status sum_usual(rill_total *totals, size_t n, int ranks, MPI_Comm comm,
                             bool *unusual) {
    int64_t words[FEW * RILL_MOST_USUAL_WORDS + 1];
    const rill_spread spread = rill_private_spread_for(ranks, true);
    const int length = length_of(&spread, n);
    int64_t *const trouble = words + length - 1;
    if (totals) {
        *trouble = rill_private_totals_spread(&spread, totals, n, words) ? 0 : IS_UNUSUAL;
    } else {
        memset(words, 0, (size_t)length * sizeof *words);
        *trouble = HAS_NULL;
    }
    const rill_status status =
        rill_checked(MPI_Allreduce(MPI_IN_PLACE, words, length, MPI_INT64_T, MPI_SUM, comm));
    if (status) return status;
    if (*trouble % IS_UNUSUAL) return refuse_null(!totals);
    *unusual = *trouble;
    if (!*unusual) rill_private_totals_gather(&spread, words, n, totals);
    return RILL_OK;
}

rill_status rill_mpi_allreduce(rill_total *totals, size_t n, MPI_Comm comm) {
    int ranks = 0;
    bool whole_range = n > FEW;
    rill_status status = check(n, comm, &ranks);
    if (!status && n && !whole_range) status = sum_usual(totals, n, ranks, comm, &whole_range);
    if (status || !whole_range) return status;
    flight f;
    status = board(&f, totals, n, ranks);
    return status ? status
                  : land(&f, MPI_Allreduce(MPI_IN_PLACE, f.words, length_of(&f.spread, n),
                                           MPI_INT64_T, MPI_SUM, comm));
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): the request travels in the caller's. */

/* It always sends the whole range, since a wait may not start a second collective. */
static rill_status start(rill_total *totals, size_t n, MPI_Comm comm, rill_mpi_request *request) {
    int ranks = 0;
    flight f;
    *request = (rill_mpi_request){0};
    rill_status status = check(n, comm, &ranks);
    if (!status && n) status = board(&f, totals, n, ranks);
    if (status || !n) return status;
    const int code = MPI_Iallreduce(MPI_IN_PLACE, f.words, length_of(&f.spread, n), MPI_INT64_T,
                                    MPI_SUM, comm, &f.request);
    if (code != MPI_SUCCESS) return land(&f, code);
    memcpy(request, &f, sizeof f);
    return RILL_OK;
}

rill_status rill_mpi_iallreduce(rill_total *totals, size_t n, MPI_Comm comm,
                                rill_mpi_request *request) {
    if (request) return start(totals, n, comm, request);
    rill_mpi_request own;
    const rill_status status = start(NULL, n, comm, &own);
    if (status) return status;
    (void)rill_mpi_wait(&own);
    return rill_fail(RILL_ERR_ARGUMENT, "the request is null");
}

rill_status rill_mpi_wait(rill_mpi_request *request) {
    if (!request) return rill_fail(RILL_ERR_ARGUMENT, "the request is null");
    flight f;
    memcpy(&f, request, sizeof f);
    if (!f.words) return RILL_OK;
    const rill_status status = rill_check_communicator(MPI_COMM_SELF);
    if (status) return status;
    *request = (rill_mpi_request){0};
    return land(&f, MPI_Wait(&f.request, MPI_STATUS_IGNORE));
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
