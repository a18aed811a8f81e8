#include "types/argument_cache.h"

#include "utils/memutils.h"

#define CACHED_ARGUMENTS 4

typedef struct CallCache {
    struct varlena *as_passed[CACHED_ARGUMENTS];
    struct varlena *detoasted[CACHED_ARGUMENTS];
    MemoryContext derived_memory;
    void *derived;
} CallCache;

static CallCache *get_cache(FunctionCallInfo fcinfo)
{
    if (!fcinfo->flinfo->fn_extra)
        fcinfo->flinfo->fn_extra =
            MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(CallCache));
    return fcinfo->flinfo->fn_extra;
}

static bool same_bytes(const struct varlena *a, const struct varlena *b)
{
    if (!a || !b)
        return a == b;
    return VARSIZE_ANY(a) == VARSIZE_ANY(b) && memcmp(a, b, VARSIZE_ANY(a)) == 0;
}

/* Copies the argument into the cache, and returns whether it differs from the last call's. */
static bool refresh(FunctionCallInfo fcinfo, CallCache *cache, int number)
{
    struct varlena *passed = is_given(fcinfo, number) ? PG_GETARG_RAW_VARLENA_P(number) : NULL;
    struct varlena *detoasted = NULL;

    Assert(number < CACHED_ARGUMENTS);
    /*
     * Only an on-disk TOAST pointer identifies its value. An indirect or expanded one may point to
     * a different value by now.
     */
    if (passed && VARATT_IS_EXTERNAL(passed) && !VARATT_IS_EXTERNAL_ONDISK(passed))
        passed = pg_detoast_datum(passed);
    if (same_bytes(passed, cache->as_passed[number]))
        return false;

    if (passed) {
        MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

        passed = memcpy(palloc(VARSIZE_ANY(passed)), passed, VARSIZE_ANY(passed));
        detoasted = pg_detoast_datum(passed);
        MemoryContextSwitchTo(caller);
    }
    if (cache->detoasted[number] != cache->as_passed[number])
        pfree(cache->detoasted[number]);
    if (cache->as_passed[number])
        pfree(cache->as_passed[number]);
    cache->as_passed[number] = passed;
    cache->detoasted[number] = detoasted;
    return true;
}

struct varlena *packed_argument(FunctionCallInfo fcinfo, int number)
{
    if (!VARATT_IS_EXTERNAL_ONDISK(PG_GETARG_POINTER(number)))
        return detoast_packed(PG_GETARG_DATUM(number));

    CallCache *cache = get_cache(fcinfo);

    refresh(fcinfo, cache, number);
    return cache->detoasted[number];
}

void *derived_from_arguments(FunctionCallInfo fcinfo, unsigned which, Deriver *derive)
{
    CallCache *cache = get_cache(fcinfo);

    Assert(which < ARGUMENT(CACHED_ARGUMENTS));
    for (int number = 0; number < CACHED_ARGUMENTS; number++)
        if ((which & ARGUMENT(number)) && refresh(fcinfo, cache, number))
            cache->derived = NULL;
    if (cache->derived)
        return cache->derived;

    if (!cache->derived_memory)
        cache->derived_memory = AllocSetContextCreate(fcinfo->flinfo->fn_mcxt,
                                                      "similarity arguments", ALLOCSET_SMALL_SIZES);
    MemoryContextReset(cache->derived_memory);

    MemoryContext caller = MemoryContextSwitchTo(cache->derived_memory);

    cache->derived = derive(cache->detoasted);
    MemoryContextSwitchTo(caller);
    return cache->derived;
}
