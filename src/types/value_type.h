/* Tells the searchable types apart without their names, so that search_path plays no part. */
#ifndef SIMILARITY_TYPES_VALUE_TYPE_H
#define SIMILARITY_TYPES_VALUE_TYPE_H

#include "types/compat.h"

typedef enum ValueType {
    VALUE_OTHER,
    VALUE_VECSET,
    VALUE_ATTRGRAPH,
    VALUE_NUMBER_ARRAY,
    VALUE_VECTOR, /* these two are pgvector's */
    VALUE_HALFVEC,
    VALUE_MEASURE /* not searchable, but a query for sets and graphs */
} ValueType;

/* Looks through domains. */
ValueType value_type(Oid type);

/* The C function behind a SQL function. */
PGFunction function_address(Oid function);

#endif
