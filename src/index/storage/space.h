/* There is no free list: a page is free if nothing in the layout covers it. */
#ifndef SIMILARITY_INDEX_STORAGE_SPACE_H
#define SIMILARITY_INDEX_STORAGE_SPACE_H

#include "index/storage/layout.h"

static inline BlockNumber range_size(PageRange range)
{
    return range.end - range.first;
}

static inline PageRange extent_pages(const Extent *extent)
{
    return (PageRange) {.first = extent->first, .end = extent->first + pages_for(extent->size)};
}

/*
 * Lists the pages in use as PageRanges, which may overlap. If `is_used` is given, it marks the
 * extents of the log that have any.
 */
Bytes list_used_pages(const Layout *layout, bool *is_used);

void add_extent(Bytes *used, const Extent *extent);

/* The free pages of an index. */
typedef struct FreeSpace {
    const PageRange *gaps; /* in ascending order */
    size_t count;
    BlockNumber end; /* of the pages in use */
} FreeSpace;

FreeSpace layout_free_space(const Layout *layout);

/* How many pages of the file are free. */
BlockNumber layout_free_pages(const Layout *layout);

/*
 * Takes up to `most` pages from the first gap that has at least `least`, or else from the end of
 * the file, and adds them to `used`.
 */
PageRange take_some_room(Bytes *used, BlockNumber least, BlockNumber most);

static inline PageRange take_room(Bytes *used, BlockNumber pages)
{
    return take_some_room(used, pages, pages);
}

#endif
