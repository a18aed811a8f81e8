/* Moving segments toward the start of the file, so that its end can be cut off. */
#ifndef SIMILARITY_INDEX_STORAGE_COMPACT_H
#define SIMILARITY_INDEX_STORAGE_COMPACT_H

#include "index/storage/layout.h"

/* False if too little of the file is free to be worth the work. */
bool compaction_begin(Relation index);

/* Moves one segment. False if there is nothing more to gain, or no room for it. */
bool compaction_step(Relation index);

#endif
