#include "exec/junction.h"

#include "base/arith.h"
#include "base/spare.h"

#include <pthread.h>
#include <stdatomic.h>

typedef enum side { FIRST, END, SIDES } side;

typedef struct waiter {
    rill_subtotal subtotal;
    struct waiter *next[SIDES];
    _Atomic bool taken; /* by a worker that has yet to unlink it */
} waiter;

typedef struct rill_post {
    _Alignas(RILL_CACHE_LINE) pthread_mutex_t lock;
    waiter *waiting[SIDES]; /* by the side that they have here */
} post;

rill_status rill_junction_open(rill_junction *j, const rill_collector *c, uint32_t team) {
    if (j->posts) return RILL_OK;
    const uint32_t bits = rill_floor_log2(team) + 2;
    post *const posts = rill_spare_take(sizeof(post) << bits, _Alignof(post));
    if (!posts) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < (size_t)1 << bits; i++)
        posts[i] = (post){.lock = PTHREAD_MUTEX_INITIALIZER};
    *j = (rill_junction){c, posts, bits};
    return RILL_OK;
}

static post *post_of(const rill_junction *j, rill_subtotal subtotal, side s) {
    return &j->posts[(s == FIRST ? subtotal.first : subtotal.end) * 0x9e3779b97f4a7c15U >>
                     (64 - j->post_bits)];
}

/* Marks a neighbour at that side of the subtotal as taken. One that another worker has taken comes
 * back within a larger one, and finds this subtotal then. */
static waiter *take_neighbour(const rill_junction *j, rill_subtotal subtotal, side s) {
    const side facing = s == FIRST ? END : FIRST;
    for (waiter *w = post_of(j, subtotal, s)->waiting[facing]; w; w = w->next[facing]) {
        const bool fits = s == FIRST ? rill_subtotals_joinable(j->collector, w->subtotal, subtotal)
                                     : rill_subtotals_joinable(j->collector, subtotal, w->subtotal);
        if (fits && !atomic_exchange(&w->taken, true)) return w;
    }
    return NULL;
}

/* Returns a neighbour, or else leaves `own` to wait. */
static waiter *pair_or_wait(const rill_junction *j, waiter *own) {
    post *const posts[SIDES] = {post_of(j, own->subtotal, FIRST), post_of(j, own->subtotal, END)};
    post *const lower = posts[posts[END] < posts[FIRST]];
    post *const upper = posts[posts[END] >= posts[FIRST]];
    (void)pthread_mutex_lock(&lower->lock);
    if (upper != lower) (void)pthread_mutex_lock(&upper->lock);
    waiter *other = take_neighbour(j, own->subtotal, FIRST);
    if (!other) other = take_neighbour(j, own->subtotal, END);
    for (side s = FIRST; s < SIDES && !other; s++) {
        own->next[s] = posts[s]->waiting[s];
        posts[s]->waiting[s] = own;
    }
    if (upper != lower) (void)pthread_mutex_unlock(&upper->lock);
    (void)pthread_mutex_unlock(&lower->lock);
    return other;
}

/* Frees the waiter, and returns its subtotal. */
static rill_subtotal dismiss(const rill_junction *j, waiter *w) {
    const rill_subtotal subtotal = w->subtotal;
    for (side s = FIRST; s < SIDES; s++) {
        post *const p = post_of(j, subtotal, s);
        (void)pthread_mutex_lock(&p->lock);
        waiter **link = &p->waiting[s];
        while (*link != w) link = &(*link)->next[s];
        *link = w->next[s];
        (void)pthread_mutex_unlock(&p->lock);
    }
    rill_spare_give(w);
    return subtotal;
}

rill_status rill_junction_take(const rill_junction *j, rill_join *from) {
    rill_status status = RILL_OK;
    while (from->count && !status) {
        waiter *const own = rill_spare_take(sizeof *own, 0);
        if (!own) return RILL_ERR_NO_MEMORY;
        *own = (waiter){.subtotal = from->subtotals[--from->count]};
        for (waiter *other; !status && (other = pair_or_wait(j, own));)
            status = rill_subtotals_join(j->collector, &own->subtotal, dismiss(j, other));
        if (!status) continue;
        rill_state_free(j->collector, own->subtotal.state);
        rill_spare_give(own);
    }
    return status;
}

rill_status rill_junction_close(rill_junction *j, rill_join *rest) {
    rill_status status = RILL_OK;
    if (!j->posts) return status;
    for (size_t i = 0; i < (size_t)1 << j->post_bits; i++) {
        while (j->posts[i].waiting[FIRST]) {
            const rill_subtotal subtotal = dismiss(j, j->posts[i].waiting[FIRST]);
            if (rest && !status)
                status = rill_join_add(rest, subtotal);
            else
                rill_state_free(j->collector, subtotal.state);
        }
    }
    rill_spare_give(j->posts);
    j->posts = NULL;
    return status;
}
