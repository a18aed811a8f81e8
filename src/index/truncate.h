/* Giving the free pages at the end of an index back to the operating system. */
#ifndef SIMILARITY_INDEX_TRUNCATE_H
#define SIMILARITY_INDEX_TRUNCATE_H

#include "index/storage/cache.h"

void install_truncation_callback(void);

/* Whether the running VACUUM may truncate the index's table, which then holds for the index too. */
bool vacuum_may_truncate(Relation index);

/* Truncates the index just before VACUUM commits, unless another session is using it then. */
void truncate_at_commit(Relation index);

#endif
