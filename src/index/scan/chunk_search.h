/* The search of summaries that consist of chunks: lower bounds first, then exact distances. */
#ifndef SIMILARITY_INDEX_SCAN_CHUNK_SEARCH_H
#define SIMILARITY_INDEX_SCAN_CHUNK_SEARCH_H

#include "index/kind.h"

/* An IndexKind's `search`, for a kind whose measures have a `summary_query`. */
void search_chunks(Pass *pass);

#endif
