/*
 * What the extension's own types share: a format version, and a canonical stored form in which
 * equal values have equal bytes.
 */
#ifndef SIMILARITY_TYPES_STORED_H
#define SIMILARITY_TYPES_STORED_H

#include "types/argument_cache.h"

/* The first byte of every stored value and of every binary message is its type's format version. */
typedef struct TypeFormat {
    const char *name;
    uint8 version;
} TypeFormat;

[[noreturn]] void unknown_version(TypeFormat format, int version);

static inline void check_version(TypeFormat format, int version)
{
    if (unlikely(version != format.version))
        unknown_version(format, version);
}

/* Reads the version that starts a binary message. */
void receive_version(TypeFormat format, StringInfo message);

/* These implement a binary form that is the version followed by the text form, as jsonb's is. */
char *receive_text(TypeFormat format, StringInfo message);
Datum send_text(TypeFormat format, const char *text);

/* Some editors start a file with a byte order mark, and COPY hands it to the first value. */
const char *skip_byte_order_mark(const char *text);

typedef int StoredOrder(const struct varlena *a, const struct varlena *b);

/* This order and the hash ignore the version, so that a new one changes no comparison. */
int order_by_bytes(const struct varlena *a, const struct varlena *b);
int compare_arguments(FunctionCallInfo fcinfo, StoredOrder *order);
Datum hash_argument(FunctionCallInfo fcinfo, bool has_seed);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator */
#define COMPARISON_OPERATOR(name, order, relation)                                                 \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        PG_RETURN_BOOL(compare_arguments(fcinfo, order) relation 0);                               \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

/* The functions that sql/install/comparison.sql declares. */
#define COMPARISON_FUNCTIONS(type, order)                                                          \
    COMPARISON_OPERATOR(type##_eq, order_by_bytes, ==)                                             \
    COMPARISON_OPERATOR(type##_ne, order_by_bytes, !=)                                             \
    COMPARISON_OPERATOR(type##_lt, order, <)                                                       \
    COMPARISON_OPERATOR(type##_le, order, <=)                                                      \
    COMPARISON_OPERATOR(type##_gt, order, >)                                                       \
    COMPARISON_OPERATOR(type##_ge, order, >=)                                                      \
    SQL_FUNCTION(type##_cmp)                                                                       \
    {                                                                                              \
        PG_RETURN_INT32(compare_arguments(fcinfo, order));                                         \
    }                                                                                              \
    SQL_FUNCTION(type##_hash)                                                                      \
    {                                                                                              \
        return hash_argument(fcinfo, false);                                                       \
    }                                                                                              \
    SQL_FUNCTION(type##_hash_extended)                                                             \
    {                                                                                              \
        return hash_argument(fcinfo, true);                                                        \
    }

#endif
