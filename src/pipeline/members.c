#include "pipeline/members.h"

#include "base/error.h"

#include <string.h>

/* Signs have four bits, and 0 is the end. The numeric kinds are their own signs. */
enum { RECORD = RILL_F64 + 1, PAIR, WINDOW, EITHER, SIGN_BITS = 4, SIGN_MASK = 15 };

enum { ANY_USE = RILL_AS_DOUBLES | RILL_AS_DEPOSIT };

static uint64_t followed_by(uint64_t front, uint64_t back) {
    const int used = (64 - __builtin_clzll(front) + SIGN_BITS - 1) / SIGN_BITS * SIGN_BITS;
    return used < 64 ? front | back << used : front;
}

/* A negative i64 is past the last cell, so it is refused as a u64 would be. */
static rill_members as_member(rill_type type, rill_members inside) {
    if (inside.spelling) return inside;
    if (type.kind == RILL_RECORD)
        return (rill_members){RECORD, type.align < _Alignof(double) ? ANY_USE : 0};
    if (type.kind == RILL_F64) return (rill_members){type.kind, RILL_AS_DEPOSIT};
    return (rill_members){type.kind, type.size == sizeof(uint64_t) ? RILL_AS_DOUBLES : ANY_USE};
}

rill_members rill_members_of_pair(rill_type first, rill_members in_first, rill_type second,
                                  rill_members in_second) {
    const rill_members a = as_member(first, in_first);
    const rill_members b = as_member(second, in_second);
    return (rill_members){followed_by(PAIR, followed_by(a.spelling, b.spelling)),
                          b.unfit & RILL_AS_DOUBLES ? ANY_USE : a.unfit};
}

/* Its count is neither a double nor a cell. */
rill_members rill_members_of_window(rill_type item, rill_members in_item) {
    return (rill_members){followed_by(WINDOW, as_member(item, in_item).spelling), ANY_USE};
}

rill_members rill_members_of_either(rill_members a, rill_members b) {
    if (a.spelling && !(b.unfit & ~a.unfit)) return a;
    if (!(a.unfit & ~b.unfit)) return b;
    return (rill_members){followed_by(EITHER, followed_by(a.spelling, b.spelling)), ANY_USE};
}

typedef struct speller {
    uint64_t left;
    char text[320];
} speller;

static void put(speller *s, const char *words) {
    (void)strncat(s->text, words, sizeof s->text - strlen(s->text) - 1);
}

static void spell(speller *s) {
    static const char *const forms[][3] = {[PAIR] = {"{", ", ", "}"},
                                           [WINDOW] = {"{u64 count, ", NULL, "[]}"},
                                           [EITHER] = {"", " or ", ""}};
    const uint32_t sign = s->left & SIGN_MASK;
    s->left >>= SIGN_BITS;
    if (sign < PAIR) {
        put(s, sign ? rill_kind_name(sign == RECORD ? RILL_RECORD : (rill_kind)sign) : "...");
        return;
    }
    const char *const *const form = forms[sign];
    put(s, form[0]);
    spell(s);
    if (form[1]) {
        put(s, form[1]);
        spell(s);
    }
    put(s, form[2]);
}

rill_status rill_members_expect(const char *who, rill_record_use use, rill_members members) {
    if (!(members.unfit & use)) return RILL_OK;
    speller s = {.left = members.spelling};
    spell(&s);
    const bool deposit = use == RILL_AS_DEPOSIT;
    return rill_fail(RILL_ERR_TYPE,
                     "%s takes %s but the stream holds %s; use %s on a zip's inputs, or rill_map "
                     "the records",
                     who, deposit ? "a u64 or i64 cell and then doubles," : "records of doubles",
                     s.text, deposit ? "rill_as_i64 and rill_as_f64" : "rill_as_f64");
}
