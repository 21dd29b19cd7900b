/* The machinery behind the kernel macros of <rill/gather.h>. Nothing here is for direct use. */
#ifndef RILL_GATHER_LOOPS_H
#define RILL_GATHER_LOOPS_H

#include <rill/downstream.h>
#include <rill/kernel_loops.h>

/* A loop emits through a copy of the downstream, which no store can alias, so it stays in
 * registers. */
typedef struct rill_emitter_ {
    rill_downstream copy;
    rill_downstream *real;
    const int *failed;
} rill_emitter_;

RILL_INLINE_ void *rill_slot_(const rill_emitter_ *to) {
    return to->copy.next;
}

/* Nothing is passed on after a failed RILL_REQUIRE: a later stage might then end the stream, and
 * hide the failure. */
RILL_INLINE_ bool rill_emitted_(rill_emitter_ *to, size_t size) {
    to->copy.next += size;
    if (__builtin_expect(to->copy.next != to->copy.end, 1)) return true;
    if (*to->failed) {
        to->copy.next -= size;
        return to->copy.open = false;
    }
    to->real->next = to->copy.next;
    (void)rill_downstream_flush(to->real);
    to->copy = *to->real;
    return to->copy.open;
}

/* clang-format off */
#define RILL_EMITS_(name) \
    (rill_emitter_ *, rill_k_to), (rill_k_out_##name *, rill_k_type)

#define RILL_MULTI_MAPPER_(name, In, Out, x, Ctx, c, has) \
    RILL_KERNEL_(rill_multi_mapper, RILL_MULTI_MAPPER_LOOP_, name, In, Out, Ctx, c, has, void, \
                 RILL_EMITS_(name), (rill_k_arg_##name, x))

#define RILL_FINISHER_(name, State, s, Out, Ctx, c, has) \
    RILL_KERNEL_(rill_finisher, RILL_FINISHER_LOOP_, name, State, Out, Ctx, c, has, void, \
                 RILL_EMITS_(name), (rill_k_in_##name *, s))

#define RILL_INTEGRATOR_(name, State, s, In, Out, x, Ctx, c, has) \
    RILL_TYPEDEF_(State, rill_k_state_##name); \
    RILL_KERNEL_PLUS_(RILL_NOTHING_, RILL_STATE_FIELD_, rill_integrator, RILL_INTEGRATOR_LOOP_, name, \
                      In, Out, Ctx, c, has, bool, RILL_EMITS_(name), (rill_k_state_##name *, s), \
                      (rill_k_arg_##name, x))
#define RILL_STATE_FIELD_(name) RILL_TYPE_INIT(rill_k_state_##name)

#define RILL_EMITTING_BEGIN_(name, function, form, ...) \
    RILL_LOOP_BEGIN_(name, function, form, __VA_ARGS__) \
    RILL_ASSERT_(!RILL_IS_ARRAY_(rill_k_out_##name), RILL_ARRAY_MESSAGE_); \
    rill_emitter_ rill_k_to = {*rill_k_real, rill_k_real, &rill_k_failed};
#define RILL_EMITTING_END_(name) \
    rill_k_real->next = rill_k_to.copy.next; \
    RILL_LOOP_END_(name)
#define RILL_EACH_WANTED_ \
    for (size_t rill_k_i = 0; rill_k_i < rill_k_n && rill_k_to.copy.open; rill_k_i++)

#define RILL_MULTI_MAPPER_LOOP_(name, function, form) \
    RILL_EMITTING_BEGIN_(name, function, form, const void *rill_k_input, size_t rill_k_n, \
                         rill_downstream *rill_k_real) \
    RILL_EACH_WANTED_ RILL_CALL_(name, &rill_k_to, RILL_NULL_, RILL_IN_(name)[rill_k_i]); \
    RILL_EMITTING_END_(name)

#define RILL_INTEGRATOR_LOOP_(name, function, form) \
    RILL_EMITTING_BEGIN_(name, function, form, void *__restrict rill_k_state, \
                         const void *rill_k_input, size_t rill_k_n, rill_downstream *rill_k_real, \
                         bool *rill_k_stop) \
    RILL_EACH_WANTED_ { \
        if (RILL_CALL_(name, &rill_k_to, RILL_NULL_, RILL_CAST_(rill_k_state_##name *, rill_k_state), \
                       RILL_IN_(name)[rill_k_i])) continue; \
        *rill_k_stop = true; \
        break; \
    } \
    RILL_EMITTING_END_(name)

#define RILL_FINISHER_LOOP_(name, function, form) \
    RILL_EMITTING_BEGIN_(name, function, form, void *rill_k_state, rill_downstream *rill_k_real) \
    RILL_CALL_(name, &rill_k_to, RILL_NULL_, RILL_CAST_(rill_k_in_##name *, rill_k_state)); \
    RILL_EMITTING_END_(name)
/* clang-format on */

#endif
