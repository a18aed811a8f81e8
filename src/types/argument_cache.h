/* Keeps what a function makes of its arguments from one call to the next, while they stay the same.
 */
#ifndef SIMILARITY_TYPES_ARGUMENT_CACHE_H
#define SIMILARITY_TYPES_ARGUMENT_CACHE_H

#include "types/call.h"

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

#endif
