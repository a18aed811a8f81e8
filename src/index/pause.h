/* Lets an isolation test stop a backend in the middle of an operation. */
#ifndef SIMILARITY_INDEX_PAUSE_H
#define SIMILARITY_INDEX_PAUSE_H

#include "postgres.h"

#include "utils/fmgrprotos.h"

/* The numbers are keys of advisory locks, and are used in specs/. */
typedef enum PausePoint {
    PAUSE_MERGE_WRITTEN = 1,
    PAUSE_SEAL_WRITTEN = 2,
    PAUSE_TAIL_VACUUMED = 3,
    PAUSE_SEARCH_BEGUN = 4,
    PAUSE_DIMENSIONS_CHECKED = 5,
    PAUSE_SEGMENT_COPIED = 6
} PausePoint;

/* The setting similarity.debug_pauses, which only a superuser can turn on. */
extern bool debug_pauses;

/* Waits for as long as another session holds the point's lock. No buffer may be locked. */
static inline void pause_at(PausePoint point)
{
    if (unlikely(debug_pauses)) {
        DirectFunctionCall1(pg_advisory_lock_shared_int8, Int64GetDatum(point));
        DirectFunctionCall1(pg_advisory_unlock_shared_int8, Int64GetDatum(point));
    }
}

#endif
