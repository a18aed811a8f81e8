/*
 * pgvector's types vector and halfvec. This library is built without pgvector's headers, and works
 * without pgvector. It relies on the stored form of the two types, which pgvector cannot change,
 * and on the C names of a few functions, which its SQL scripts fix.
 */
#ifndef SIMILARITY_TYPES_PGVECTOR_PGVECTOR_H
#define SIMILARITY_TYPES_PGVECTOR_PGVECTOR_H

#include "types/call.h"

/* This follows the varlena header, and is followed by floats or by half-precision floats. */
typedef struct __attribute__((packed)) PgvectorHeader {
    int16 dimensions;
    int16 unused;
} PgvectorHeader;

static inline uint32 pgvector_dimensions(Datum value)
{
    return ((const PgvectorHeader *) VARDATA_ANY(detoast_packed(value)))->dimensions;
}

/* `stored` is detoasted, and may have a short header. */
void pgvector_read(const struct varlena *stored, bool is_half, float *values);

/* Whether the SQL function is the C function of that name in pgvector's library. */
bool is_pgvector_function(Oid function, const char *name);

/* Raises an error if pgvector is not installed. */
PGFunction load_pgvector_function(const char *name);

#endif
