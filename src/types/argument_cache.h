/*
 * Caches a function's detoasted arguments, and whatever it derives from them, in fn_extra. A query
 * is usually the same for every row, so it is then fetched and prepared only once.
 */
#ifndef SIMILARITY_TYPES_ARGUMENT_CACHE_H
#define SIMILARITY_TYPES_ARGUMENT_CACHE_H

#include "types/call.h"

/*
 * Returns the detoasted argument, which may have a short header. An out-of-line value is fetched
 * only if it differs from that of the last call.
 */
struct varlena *packed_argument(FunctionCallInfo fcinfo, int number);

/* Receives the detoasted arguments by number, with NULL for an SQL null. */
typedef void *Deriver(struct varlena *const *arguments);

/*
 * Returns the result of `derive` for the arguments whose bits are set in `which`. `derive` is
 * called again only when one of them changes, and runs in a memory context that lasts until then.
 */
#define ARGUMENT(number) (1U << (number))
void *derived_from_arguments(FunctionCallInfo fcinfo, unsigned which, Deriver *derive);

#endif
