#include "core/columns/state.h"

#include "core/base/simd.h"
#include "core/columns/packed.h"

void column_load_filter(ColumnSearch *search)
{
    if (!search->has_filter)
        column_filter_load(&search->filter, search->stream, &search->shape, search->info,
                           search->query);
    search->has_filter = true;
}

static void bound_by_codes(ColumnSearch *search, uint32_t row)
{
    column_load_filter(search);
    column_filter_bounds(&search->filter,
                         search->stream->view(search->stream,
                                              block_at(&search->shape, row / BLOCK_ROWS),
                                              block_size(&search->shape)),
                         (int) (row % BLOCK_ROWS), search->least, search->most);
}

static void bound_by_record(ColumnSearch *search, uint32_t row)
{
    Record record = search->read_record(search->segment, row, search->context);
    Point point = record_point(&record, &search->shape);

    if (is_packed(&record, point.is_single)) {
        unpack_values(&record, search->most);
        point.values = search->most;
    }
    kernels.differences(search->query, &point, search->least);
    memcpy(search->most, search->least, sizeof(double) * point.dimensions);
}

/* Without lists the scan also takes the lowest levels, for which the cells are too coarse. */
bool column_bounds_admit(ColumnSearch *search, const MatchLevels *levels, uint32_t row)
{
    (column_has_lists(search) ? bound_by_codes : bound_by_record)(search, row);
    return match_levels_may_enter(levels, search->least);
}

void column_refine(ColumnSearch *search, uint32_t row)
{
    assert(row < search->shape.rows);
    assert(!(search->settled[row / BLOCK_ROWS] >> (row % BLOCK_ROWS) & 1));
    search->settled[row / BLOCK_ROWS] |= (uint64_t) 1 << (row % BLOCK_ROWS);
    search->refine(search->segment, row, search->context);
}

void column_end_speculation(ColumnSearch *search)
{
    assert(search->is_speculative);
    search->has_failed = !speculation_verify(&search->speculation, search->refine, search->context);
    search->is_speculative = false;
}
