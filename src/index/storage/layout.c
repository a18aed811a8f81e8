#include "index/storage/layout.h"

static void read_segments_of_version_1(Layout *layout)
{
    for (int i = 0; i < layout->count; i++) {
        Segment *segment = memset(&layout->segments[i], 0, sizeof(Segment));

        reader_copy(&layout->reader, (size_t) i * SEGMENT_SIZE_IN_VERSION_1,
                    SEGMENT_SIZE_IN_VERSION_1, segment);
        segment->dimensions = layout->meta.tail.dimensions;
        segment->summary_format = 1;
        segment->published = segment->extent.generation;
        segment->records = layout->kind->restore ? RECORDS_IN_SUMMARY : RECORDS_IN_SEGMENT;
    }
}

static void read_directory(Layout *layout, jmp_buf *on_reuse)
{
    const Meta *meta = &layout->meta;
    size_t segments_size = sizeof(Segment) * meta->segments;
    size_t size = meta->version == 1 ? segments_size : meta->directory.size;

    layout->count = (int) meta->segments;
    layout->segments = palloc(size + sizeof(LogExtent));
    layout->log = (LogExtent *) (layout->segments + layout->count);
    layout->log_count = (int) ((size - segments_size) / sizeof(LogExtent));
    reader_init(&layout->reader, layout->index, on_reuse);
    layout->reader.last_generation = meta->last_generation;
    reader_open(&layout->reader, &meta->directory);
    if (meta->version == 1)
        read_segments_of_version_1(layout);
    else
        reader_copy(&layout->reader, 0, size, layout->segments);
    layout->log[layout->log_count++] =
        (LogExtent){.start = meta->tail.extent_start, .extent = meta->tail.extent};
}

Buffer layout_lock(Layout *layout, Relation index)
{
    *layout = (Layout){.index = index, .kind = index_kind(index)};

    Buffer metapage = meta_lock(index, &layout->meta);

    read_directory(layout, NULL);
    return metapage;
}

void layout_read(Layout *layout, Relation index, jmp_buf *on_reuse)
{
    if (!on_reuse) {
        UnlockReleaseBuffer(layout_lock(layout, index));
        return;
    }
    *layout = (Layout){.index = index, .kind = index_kind(index)};
    layout->meta = meta_read(index);
    read_directory(layout, on_reuse);
}

double layout_rows(const Layout *layout)
{
    double rows = 0;

    for (int i = 0; i < layout->count; i++)
        rows += layout->segments[i].rows;
    return rows;
}

double layout_row_size(const Layout *layout)
{
    double size = 0;

    for (int i = 0; i < layout->count; i++)
        size += layout->segments[i].batch_size;
    return size / Max(layout_rows(layout), 1);
}
