#include "core/column_search.h"

#include "core/column_lists.h"
#include "core/host.h"
#include "core/simd.h"

#define MAX_BLOCKS 128

/* AD's first rows in a segment are refined as they come; beyond that the codes are worth loading.
 */
#define UNFILTERED_REPORTS 64

/* The cost model of MATCH_AUTO, in nanoseconds */
#define LOCATE_COST 900.0 /* a dimension of a segment */
#define ENTRY_COST 2.0
#define FILTER_COST 300.0 /* a dimension of a segment */
#define CODE_COST 0.03
#define REFINE_COST 500.0

void column_search_begin(ColumnSearch *search)
{
    int dimensions = search->query->dimensions;

    search->info = host_alloc(sizeof(ColumnInfo) * dimensions);
    search->refined = host_alloc(MAX_COLUMN_ROWS / 8);
    search->bounds = host_alloc(sizeof(double) * padded(dimensions));
    for (int k = 0; k < padded(dimensions); k++)
        search->bounds[k] = INFINITY;
    search->tied = NAN;
    search->used_ad = search->used_scan = false;
    column_filter_init(&search->filter, dimensions);
}

static void load_filter(ColumnSearch *search)
{
    if (!search->has_filter)
        column_filter_load(&search->filter, search->stream, &search->shape, search->info,
                           search->query);
    search->has_filter = true;
}

static bool codes_admit(ColumnSearch *search, uint32_t row)
{
    size_t size = (size_t) BLOCK_ROWS * search->shape.dimensions;
    Ranked ranked = {0};

    load_filter(search);
    column_filter_bounds(
        &search->filter,
        search->stream->view(search->stream, block_at(&search->shape, row / BLOCK_ROWS), size),
        (int) (row % BLOCK_ROWS), search->bounds);
    return match_levels_highest(search->levels, search->bounds, &ranked) >= search->levels->n0;
}

static void refine(ColumnSearch *search, uint32_t row)
{
    search->refined[row / BLOCK_ROWS] |= (uint64_t) 1 << (row % BLOCK_ROWS);
    search->refine(row, search->context);
}

static void on_report(uint32_t row, void *context)
{
    ColumnSearch *search = context;

    if (search->batch_from > level_ranking(search->levels, search->levels->n1)->limit)
        return;
    if (++search->reported <= UNFILTERED_REPORTS || codes_admit(search, row))
        refine(search, row);
}

static void search_by_ad(ColumnSearch *search, int n1)
{
    SortedLists *lists =
        column_lists_open(search->stream, &search->shape, search->info, search->query);

    search->reported = 0;
    search->work->attributes_read +=
        (int64_t) ad_search(lists, search->levels, n1, on_report, search, &search->batch_from);
    search->used_ad = true;
    host_free(lists);
}

static void search_by_scan(ColumnSearch *search, int n0)
{
    const ColumnShape *shape = &search->shape;
    size_t size = (size_t) BLOCK_ROWS * shape->dimensions;
    uint64_t passed[MAX_BLOCKS];
    int since_update = INT32_MAX;

    load_filter(search);
    for (int block = 0, count; block < (int) block_count(shape); block += count) {
        if (level_ranking(search->levels, search->levels->n1)->limit < 0)
            break;
        /* An update costs about as much as this many rows that pass needlessly. */
        if (since_update >= 8 * search->filter.codes.test_count) {
            column_filter_update(&search->filter, search->levels, n0);
            since_update = 0;
        }
        count = min_int(min_int((int) block_count(shape) - block, MAX_BLOCKS), 1 + block / 2);

        const uint8_t *codes =
            search->stream->view_items(search->stream, block_at(shape, block), size, &count);

        kernels.filter_codes(&search->filter.codes, codes, count, passed);
        for (int i = 0; i < count; i++) {
            for (uint64_t rows = passed[i] & ~search->refined[block + i]; rows; rows &= rows - 1) {
                uint32_t row = (block + i) * BLOCK_ROWS + __builtin_ctzll(rows);

                since_update++;
                if (row < shape->rows && codes_admit(search, row))
                    refine(search, row);
            }
        }
        search->work->attributes_read +=
            (int64_t) min_int(count * BLOCK_ROWS, (int) shape->rows - block * BLOCK_ROWS) *
            shape->dimensions;
    }
    search->used_scan = true;
}

/* From the codes of a block of rows: those in a cell that holds only the query's value. */
static double count_ties(ColumnSearch *search)
{
    const ColumnShape *shape = &search->shape;
    int room = cell_room(shape);
    int rows = min_int((int) shape->rows, BLOCK_ROWS);
    int tied = 0;

    load_filter(search);
    for (int k = 0; k < shape->dimensions; k++) {
        const CellGaps *gaps = &search->filter.gaps[k];
        double target = nmatch_target(search->query, shape->is_single)[k];
        Point edges = {
            2 * room, shape->is_single,
            search->stream->view(search->stream, cells_at(shape, k), value_size(shape) * 2 * room)};

        if (gaps->nearest == gaps->cells || point_value(&edges, gaps->nearest) != target ||
            point_value(&edges, room + gaps->nearest) != target)
            continue;

        const uint8_t *codes = search->stream->view(
            search->stream, block_at(shape, block_count(shape) / 2) + (size_t) k * BLOCK_ROWS,
            BLOCK_ROWS);

        for (int row = 0; row < rows; row++)
            tied += codes[row] == gaps->nearest << gaps->shift;
    }
    return (double) tied / rows;
}

/*
 * With independent dimensions, a row's matches within some radius are roughly Poisson. Their mean
 * at the k-th answer is what AD reads of each row; whole cells add to it what fools the scan.
 */
static bool prefers_ad(const ColumnSearch *search, int n)
{
    double rows = search->shape.rows;
    double dimensions = search->shape.dimensions;
    double share = min_double((double) search->levels->rankings[0].k / search->total_rows, 1);
    double matches = exp((lgamma(n + 1) + log(share)) / n);
    double in_cells = matches + dimensions / cell_room(&search->shape);
    double fooled = min_double(share * pow(in_cells / matches, n) * exp(matches - in_cells), 1);
    double by_ad = dimensions * LOCATE_COST + rows * max_double(matches, search->tied) * ENTRY_COST;
    double by_scan = dimensions * (FILTER_COST + rows * CODE_COST);

    /* Where rows tie at zero, AD reports them all, while the scan tells them apart by their sums.
     */
    if (search->tied >= matches)
        return by_ad +
                   rows * min_double(pow(search->tied, n) / tgamma(n + 1), 1) * REFINE_COST / 10 <
               by_scan;
    return by_ad < by_scan + rows * (in_cells >= n ? 1 : fooled) * REFINE_COST;
}

/* The levels up to the result go to AD, and the rest to the scan. */
static int last_level_for_ad(ColumnSearch *search)
{
    int n = search->levels->n0 - 1;

    if (search->method != MATCH_AUTO)
        return search->method == MATCH_AD ? search->levels->n1 : n;
    if (isnan(search->tied))
        search->tied = count_ties(search);
    while (n < search->levels->n1 && prefers_ad(search, n + 1))
        n++;
    return n;
}

void column_search_segment(ColumnSearch *search, Stream *stream, const ColumnShape *shape)
{
    size_t info_size = sizeof(ColumnInfo) * shape->dimensions;

    search->stream = stream;
    search->shape = *shape;
    search->has_filter = false;
    memcpy(search->info, stream->view(stream, 0, info_size), info_size);
    memset(search->refined, 0, sizeof(uint64_t) * block_count(shape));

    int last_by_ad = last_level_for_ad(search);

    if (last_by_ad >= search->levels->n0)
        search_by_ad(search, last_by_ad);
    if (last_by_ad < search->levels->n1)
        search_by_scan(search, last_by_ad + 1);
    search->work->method = !search->used_scan ? "ad" : search->used_ad ? "ad+scan" : "scan";
}
