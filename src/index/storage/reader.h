/* Reads extents as the core's streams. It holds one buffer lock, until the next call or a pause. */
#ifndef SIMILARITY_INDEX_STORAGE_READER_H
#define SIMILARITY_INDEX_STORAGE_READER_H

#include "index/storage/page.h"

#include <setjmp.h>

#include "core/base/bytes.h"

typedef struct Reader {
    Stream stream;
    Relation index;
    uint64 last_generation; /* of the metapage that the extents came from */
    jmp_buf *on_reuse;      /* where to go if pages have been reused; NULL under the layout lock */

    Extent extent;
    const char *in_memory; /* a copy of the extent, to read instead */
    Buffer buffer;
    size_t page_start; /* offset of the locked page's payload in the extent */
    Bytes copy;        /* of bytes that span pages */
    size_t copy_start;
} Reader;

void reader_init(Reader *reader, Relation index, jmp_buf *on_reuse);
void reader_open(Reader *reader, const Extent *extent, const char *in_memory);

/* Lets go of the page, as is needed before any work that is long or uses other pages. */
void reader_pause(Reader *reader);

/* Verifies every page of the extent, even those known to be sound. */
void reader_verify(Reader *reader);

/* Copies bytes out, and pauses. */
void reader_copy(Reader *reader, size_t offset, size_t size, void *to);

#endif
