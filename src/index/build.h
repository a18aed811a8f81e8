/* What the participants of a build share. A serial build has one participant. */
#ifndef SIMILARITY_INDEX_BUILD_H
#define SIMILARITY_INDEX_BUILD_H

#include "index/storage/segment.h"

#include "access/relscan.h"
#include "nodes/execnodes.h"
#include "port/atomics.h"

typedef struct SharedBuild {
    size_t budget; /* of each participant's batch */
    pg_atomic_uint32 next_page;
    pg_atomic_uint32 dimensions; /* of the live rows */
    pg_atomic_uint64 rows;       /* indexed so far */
} SharedBuild;

typedef struct BuildResult {
    double table_rows;
    Bytes segments;
} BuildResult;

void shared_build_init(SharedBuild *shared, size_t budget);

/* Writes the segments for the rows that the scan gives, or for all rows if that is NULL. */
BuildResult build_segments(Relation table, Relation index, IndexInfo *info, SharedBuild *shared,
                           TableScanDesc scan);

/* How many workers the build should have, by PostgreSQL's settings. */
int plan_build_workers(Relation table, Relation index);

/* Like build_segments() for all rows, with workers. `shared` is left as they left it. */
BuildResult build_segments_in_parallel(Relation table, Relation index, IndexInfo *info,
                                       SharedBuild *shared, int workers);

#endif
