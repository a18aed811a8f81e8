/* Helpers for writing SQL-callable functions. */
#ifndef SIMILARITY_TYPES_CALL_H
#define SIMILARITY_TYPES_CALL_H

#include "types/compat.h"

#include "funcapi.h"

#include "core/base/common.h"

#define SQL_FUNCTION(name)                                                                         \
    extern PGDLLEXPORT Datum name(PG_FUNCTION_ARGS);                                               \
    PG_FUNCTION_INFO_V1(name);                                                                     \
    Datum name(PG_FUNCTION_ARGS)

static inline struct varlena *detoast_packed(Datum value)
{
    struct varlena *pointer = (struct varlena *) DatumGetPointer(value);

    return VARATT_IS_EXTERNAL(pointer) || VARATT_IS_COMPRESSED(pointer)
               ? pg_detoast_datum_packed(pointer)
               : pointer;
}

static inline bool is_given(FunctionCallInfo fcinfo, int number)
{
    return number < PG_NARGS() && !PG_ARGISNULL(number);
}

/* Raises an error if the argument is null. `name` is the argument's name, for the message. */
void require_argument(FunctionCallInfo fcinfo, int number, const char *name);

/* Returns a text argument as a C string, and likewise refuses a null. */
char *string_argument(FunctionCallInfo fcinfo, int number, const char *name);

/* Forms the result of a function that returns one composite value. */
Datum composite_result(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

/* Sets up a set-returning function in materialize mode. return_row() adds each of its rows. */
void begin_rows(FunctionCallInfo fcinfo);
void return_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

/* Returns the aggregate's memory context, or raises an error if the caller is no aggregate. */
MemoryContext aggregate_memory(FunctionCallInfo fcinfo);

#endif
