/* The plumbing of SQL-callable functions. */
#ifndef SIMILARITY_TYPES_CALL_H
#define SIMILARITY_TYPES_CALL_H

#include "types/compat.h"

#include "funcapi.h"

#include "core/base/common.h"

#define SQL_FUNCTION(name)                                                                         \
    extern PGDLLEXPORT Datum name(PG_FUNCTION_ARGS);                                               \
    PG_FUNCTION_INFO_V1(name);                                                                     \
    Datum name(PG_FUNCTION_ARGS)

/* The argument, perhaps with a short header. One stored out of line is fetched only if new. */
struct varlena *packed_argument(FunctionCallInfo fcinfo, int number);

/* Gets the detoasted arguments by number, with NULL for a null. */
typedef void *Deriver(struct varlena *const *arguments);

/*
 * What `derive` makes of the arguments whose bits are set in `which`. It is called again only when
 * one of them changes, in memory that lasts until then.
 */
#define ARGUMENT(number) (1U << (number))
void *derived_from_arguments(FunctionCallInfo fcinfo, unsigned which, Deriver *derive);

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

void require_argument(FunctionCallInfo fcinfo, int number, const char *name);

/* Makes the function return the rows added with return_row(). */
void begin_rows(FunctionCallInfo fcinfo);
void return_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

MemoryContext aggregate_memory(FunctionCallInfo fcinfo);

/* The constant cost of a leftover, or NO_PENALTY. */
double penalty_argument(FunctionCallInfo fcinfo, int number);

/* Answers value <@ ROW(query, radius) by the function behind dwithin(value, query, radius). */
Datum call_dwithin_on_ball(FunctionCallInfo fcinfo, PGFunction dwithin);

#define BALL_FUNCTION(type)                                                                        \
    SQL_FUNCTION(type##_in_ball)                                                                   \
    {                                                                                              \
        return call_dwithin_on_ball(fcinfo, type##_dwithin);                                       \
    }

/* Returns the radius of dwithin() or range_search(), after refusing NaN. */
double check_radius(double radius);

#endif
