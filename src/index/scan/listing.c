#include "index/scan/listing.h"

#include "types/vecset/vecset.h"

static RowClass class_of_set(const void *record)
{
    return vecset_open(record).count > 0 ? ROWS_SHAPED : ROWS_SHAPELESS;
}

static void list_segment(Round *round, int index, RowClass wanted, Bytes *tids)
{
    const Segment *segment = &round->layout.segments[index];
    Stream *stream = round_open_segment(round, index);
    bool sorts_sets = round->layout.kind == VALUE_VECSET && wanted != ROWS_NULL;
    uint32 end = wanted == ROWS_NULL ? segment->rows : segment->values;

    for (uint32 row = wanted == ROWS_NULL ? segment->values : 0; row < end; row++) {
        RowEntry entry =
            *(const RowEntry *) stream->view(stream, row_entry_at(segment, row), sizeof(entry));

        if (row_is_live(&entry) &&
            (!sorts_sets || class_of_set(stream->view(stream, entry.record_at,
                                                      VARHDRSZ + sizeof(VecsetHeader))) == wanted))
            bytes_append(tids, &entry.tid, sizeof(ItemPointerData));
    }
}

Bytes list_rows(Round *round, RowClass wanted)
{
    bool has_sets = round->layout.kind == VALUE_VECSET;
    Bytes tids = {0};

    if (wanted == ROWS_SHAPELESS && !has_sets)
        return tids;
    for (int i = 0; i < round->layout.count; i++)
        list_segment(round, i, wanted, &tids);
    FOR_EACH_ROW (row, &round->tail)
        if (wanted == (row->size == 0 ? ROWS_NULL : has_sets ? class_of_set(row + 1) : ROWS_SHAPED))
            bytes_append(&tids, &row->tid, sizeof(ItemPointerData));
    return tids;
}
