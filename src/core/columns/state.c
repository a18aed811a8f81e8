#include "core/columns/state.h"

void column_load_filter(ColumnSearch *search)
{
    if (!search->has_filter)
        column_filter_load(&search->filter, search->stream, &search->shape, search->info,
                           search->query);
    search->has_filter = true;
}

bool column_codes_admit(ColumnSearch *search, const MatchLevels *levels, uint32_t row)
{
    column_load_filter(search);
    column_filter_bounds(&search->filter,
                         search->stream->view(search->stream,
                                              block_at(&search->shape, row / BLOCK_ROWS),
                                              block_size(&search->shape)),
                         (int) (row % BLOCK_ROWS), search->least, search->most);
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
