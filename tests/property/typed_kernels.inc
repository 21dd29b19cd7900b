/* Included once for each type, with T, NAMED, BOX and UNBOX defined. */

static void NAMED(store)(void *elements, size_t i, int64_t value) {
    ((T *)elements)[i] = BOX(value);
}

static int64_t NAMED(load)(const void *elements, size_t i) {
    return UNBOX(((const T *)elements)[i]);
}

typedef RILL_WINDOW(T, WINDOW) NAMED(window);

RILL_INDEXED_WITH(NAMED(tabulate), T, i, origin, o) {
    return BOX(source_element(o->with, o->start, (int64_t)i));
}
RILL_SUPPLIER_WITH(NAMED(supply), T, origin, o) {
    return BOX(source_element(o->with, o->start, o->self->next++));
}
RILL_STEP_WITH(NAMED(advance), T, x, origin, o) {
    return BOX(UNBOX(x) + o->with.a);
}
RILL_PREDICATE_WITH(NAMED(before_end), T, x, origin, o) {
    return UNBOX(x) < o->start + o->end * o->with.a;
}
RILL_PREDICATE_WITH(NAMED(passes), T, x, arguments, w) {
    return passes(*w, UNBOX(x));
}
RILL_MAPPER_WITH(NAMED(map), T, T, x, arguments, w) {
    return BOX(mapped(*w, UNBOX(x)));
}
RILL_MAPPER(NAMED(squash_window), NAMED(window), T, w) {
    int64_t state = (int64_t)w.count;
    for (size_t i = 0; i < w.count; i++) state = folded(state, UNBOX(w.items[i]));
    return BOX(state);
}
RILL_MAPPER(NAMED(to_inexact), T, double, x) {
    return (double)UNBOX(x) / 7 + 0.1;
}
RILL_MAPPER(NAMED(to_integer), T, int64_t, x) {
    return UNBOX(x);
}
RILL_MAPPER(NAMED(from_integer), int64_t, T, x) {
    return BOX(x);
}
RILL_KEY_WITH(NAMED(key), T, int32_t, x, arguments, w) {
    return (int32_t)key_of(*w, UNBOX(x));
}
RILL_KEY(NAMED(value), T, int64_t, x) {
    return UNBOX(x);
}
RILL_COMPARATOR_WITH(NAMED(by_key), T, a, b, arguments, w) {
    return (int)(key_of(*w, UNBOX(a)) - key_of(*w, UNBOX(b)));
}
RILL_FLAT_MAPPER_WITH(NAMED(flatten), T, T, x, step, s) {
    return stream_of_flow(s->inner, UNBOX(x));
}
RILL_MULTI_MAPPER_WITH(NAMED(repeat), T, T, x, arguments, w) {
    for (int64_t i = 0; i < copies(*w, UNBOX(x)); i++) (void)RILL_EMIT(BOX(UNBOX(x) + i));
}
RILL_REDUCER(NAMED(compose), T, a, b) {
    return BOX(composed(UNBOX(a), UNBOX(b)));
}
RILL_ACCUMULATOR(NAMED(fold), T, state, T, x) {
    *state = BOX(folded(UNBOX(*state), UNBOX(x)));
}
RILL_INTEGRATOR_WITH(NAMED(differences), history, h, T, T, x, arguments, w) {
    (void)RILL_EMIT(BOX(UNBOX(x) - h->last));
    h->last = UNBOX(x);
    return ++h->count <= w->n;
}
RILL_INTEGRATOR_WITH(NAMED(count_and_filter), history, h, T, T, x, arguments, w) {
    h->count++;
    return passes(*w, UNBOX(x)) ? RILL_EMIT(x) : true;
}
RILL_FINISHER(NAMED(emit_count), history, h, T) {
    (void)RILL_EMIT(BOX(h->count));
}
RILL_CONSUMER(NAMED(ignore), T, x) {
}
RILL_CONSUMER_WITH(NAMED(add_up), T, x, tally_pointer, t) {
    (*t)->count++;
    (*t)->sum += scattered(UNBOX(x));
}
RILL_CONSUMER_WITH(NAMED(add_in_order), T, x, tally_pointer, t) {
    digest(&(*t)->ordered, UNBOX(x));
}

#define FIELD(name) .name = NAMED(name)
/* clang-format off */
static const kernels NAMED(kernels) = {
    .type = RILL_TYPE_INIT(T), FIELD(store), FIELD(load), FIELD(tabulate), FIELD(supply),
    FIELD(advance), FIELD(before_end), FIELD(passes), FIELD(map), FIELD(squash_window),
    FIELD(to_inexact), FIELD(to_integer), FIELD(from_integer), FIELD(key), FIELD(value),
    FIELD(by_key), FIELD(flatten), FIELD(repeat), FIELD(compose), FIELD(fold), FIELD(differences),
    FIELD(count_and_filter), FIELD(emit_count), FIELD(ignore), FIELD(add_up), FIELD(add_in_order)};
/* clang-format on */

#undef FIELD
#undef T
#undef NAMED
#undef BOX
#undef UNBOX
