/*
 * Reads an extent as a Stream. A view returns holding a share lock on one page, which is kept until
 * the next call or until reader_pause().
 */
#ifndef SIMILARITY_INDEX_STORAGE_READER_H
#define SIMILARITY_INDEX_STORAGE_READER_H

#include "index/storage/page.h"

#include <setjmp.h>

#include "core/base/bytes.h"
#include "core/base/stream.h"

typedef struct Reader {
    Stream stream;
    Relation index;
    uint64 last_generation; /* of the metapage that the extents came from */
    jmp_buf *on_reuse;      /* where to jump if pages have been reused; NULL if they cannot be */
    bool verifies_all;      /* even the pages that are known to be sound */

    Extent extent;
    Buffer buffer;
    size_t page_start; /* offset of the locked page's payload in the extent */
    Bytes copy;        /* of bytes that span pages */
    size_t copy_start;
} Reader;

/* The value that setjmp() returns when pages have been reused. */
#define PAGES_REUSED 1

void reader_init(Reader *reader, Relation index, jmp_buf *on_reuse);
void reader_open(Reader *reader, const Extent *extent);

/* Releases the page. No interrupt is served while it is locked, so this precedes any long work. */
void reader_pause(Reader *reader);

/* Turns to each page of the extent, which raises an error if one is damaged. */
void reader_visit_all(Reader *reader);

/* Copies bytes out, and pauses. */
void reader_copy(Reader *reader, size_t offset, size_t size, void *to);

#endif
