/* The scan of long arrays must give the same rankings as offering them every row. */
#include "harness.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/columns/wide.h"

#define SEGMENTS 2
#define MAX_ROWS 96 /* in a segment */
#define MAX_WIDTH 300

typedef struct Table {
    ColumnShape shape;
    Record records[SEGMENTS][MAX_ROWS];
    uint64_t skipped[SEGMENTS][(MAX_ROWS + 63) / 64];
    NMatchQuery query;
    MatchLevels levels;
} Table;

static double values[SEGMENTS][MAX_ROWS][MAX_WIDTH];
static int64_t rows_seen;
static int64_t rows_refined;

typedef struct Distribution {
    int style;
    double unit;
    int missing; /* in a hundred values */
    int copied;  /* in a hundred values, those that equal the query's */
} Distribution;

static double random_magnitude(void)
{
    static const double magnitudes[] = {0x1p-1070, 1e-300, 1e-40, 1e-9, 1e9, 1e38, 1e150, 1e308};

    return random_below(2) ? 1 : magnitudes[random_below(8)];
}

static double random_value(const Distribution *distribution)
{
    static const double missing[] = {NAN, INFINITY, -INFINITY};

    if (random_below(100) < distribution->missing)
        return missing[random_below(3)];

    double outlier = random_below(50) ? 1 : random_magnitude();

    return random_number(distribution->style) * distribution->unit * outlier;
}

static void fill_table(Table *table, const Distribution *distribution, const double *target)
{
    const ColumnShape *shape = &table->shape;

    for (int segment = 0; segment < SEGMENTS; segment++) {
        for (uint32_t row = 0; row < shape->rows; row++) {
            for (int k = 0; k < shape->dimensions; k++)
                store_value(values[segment][row], k,
                            random_below(100) < distribution->copied ? target[k]
                                                                     : random_value(distribution),
                            shape->is_single);
            table->records[segment][row].data =
                values[segment][row && !random_below(8) ? random_below((int) row) : (int) row];
            table->skipped[segment][row / 64] |= (uint64_t) !random_below(10) << row % 64;
        }
    }
}

/* Fills the row's differences, and returns all that ranks it but its distance. */
static Ranked measure_row(const Table *table, int segment, uint32_t row, double *differences)
{
    Point point = record_point(&table->records[segment][row], &table->shape);
    Ranked ranked = {.id = (uint64_t) segment * MAX_ROWS + row};

    /* Places are not in the order of the scan, so that a later row can win a complete tie. */
    ranked.place.row = mix_bits(ranked.id);
    kernels.differences(&table->query, &point, differences);
    nmatch_tie_breakers(differences, point.dimensions, ranked.tie_breakers);
    return ranked;
}

static void offer_row(const Table *table, MatchLevels *levels, int segment, uint32_t row)
{
    double differences[MAX_WIDTH + MAX_LANES];
    Ranked ranked = measure_row(table, segment, row, differences);

    host_sort(differences, table->shape.dimensions, sizeof(double), compare_doubles);
    for (int n = levels->n0; n <= levels->n1; n++) {
        ranked.distance = differences[n - 1];
        ranking_offer(level_ranking(levels, n), &ranked);
    }
}

static void refine(int segment, uint32_t row, void *context)
{
    Table *table = context;

    rows_refined++;
    offer_row(table, &table->levels, segment, row);
}

static void scan_table(Table *table)
{
    ColumnSearch search = {.query = &table->query,
                           .levels = &table->levels,
                           .work = &(SearchWork){},
                           .refine = refine,
                           .context = table};
    WideScan *scan = wide_scan_create(&search);

    for (int segment = 0; segment < SEGMENTS; segment++) {
        MemoryStream summary = ragged_stream();

        wide_encode(&summary.bytes, table->records[segment], &table->shape);
        wide_scan_segment(scan, segment, &summary.stream, &table->shape, table->skipped[segment]);
        bytes_free(&summary.bytes);
    }
}

static void check_same_rows(Ranking *found, Ranking *expected)
{
    ranking_sort(found);
    ranking_sort(expected);
    CHECK(found->count == expected->count && found->ties.count == expected->ties.count);
    for (int64_t i = 0; i < found->count && i < expected->count; i++) {
        CHECK(same_everywhere(found->rows[i].distance) == expected->rows[i].distance);
        CHECK(found->rows[i].id == expected->rows[i].id);
    }
}

static void check_search(Table *table)
{
    int dimensions = table->shape.dimensions;
    int n0 = 1 + random_below(dimensions);
    int n1 = random_below(2) ? n0 : n0 + random_below(dimensions - n0 + 1);
    int k = 1 + random_below(6);
    TieRule rule = random_below(2) ? TIES_BROKEN : random_below(2) ? TIES_KEPT : TIES_DROPPED;
    Point first = record_point(&table->records[0][0], &table->shape);
    double radius = random_below(4) ? INFINITY : nmatch_difference(&table->query, &first, n0);
    MatchLevels expected;

    match_levels_init(&expected, dimensions, n0, n1, k, radius, rule);
    match_levels_init(&table->levels, dimensions, n0, n1, k, radius, rule);
    for (int segment = 0; segment < SEGMENTS; segment++) {
        for (uint32_t row = 0; row < table->shape.rows; row++) {
            if (table->skipped[segment][row / 64] >> row % 64 & 1)
                continue;
            offer_row(table, &expected, segment, row);
            rows_seen++;
        }
    }
    scan_table(table);
    for (int n = n0; n <= n1; n++)
        check_same_rows(level_ranking(&table->levels, n), level_ranking(&expected, n));
}

static void check_table(int dimensions, int style)
{
    Table table = {.shape.dimensions = dimensions};
    Distribution distribution = {.style = style};
    double target[MAX_WIDTH];
    double scale[MAX_WIDTH];
    double scale_unit = random_magnitude();

    table.shape.rows = 1 + random_below(MAX_ROWS);
    table.shape.is_single = random_below(2);
    distribution.unit = random_magnitude();
    distribution.missing = random_below(2) ? 0 : random_below(30);
    distribution.copied = random_below(2) ? 0 : random_below(100);
    for (int k = 0; k < dimensions; k++) {
        target[k] = random_value(&distribution);
        scale[k] = (0.1 + random_unit()) * scale_unit;
    }
    fill_table(&table, &distribution, target);
    nmatch_query_init(&table.query, &(Point){.dimensions = dimensions, .values = target},
                      random_below(2) ? &(Point){.dimensions = dimensions, .values = scale} : NULL);
    check_search(&table);
    host_free(table.query.target);
}

void test_long_arrays(void)
{
    rows_seen = rows_refined = 0;
    for (int round = 0; round < 1500; round++)
        check_table(1 + random_below(round % 10 ? 24 : MAX_WIDTH), round % NUMBER_STYLES);

    /* A scan that refined every row would pass all other checks. */
    CHECK(rows_refined < rows_seen * 3 / 4);
}
