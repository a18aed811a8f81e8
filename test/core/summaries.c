/* A summary must never skip a set within the threshold, by a chunk's bound or by a row's. */
#include "harness.h"

#include "core/base/host.h"
#include "core/sets/set_summary.h"

#define MAX_ROWS 9000
#define MAX_VECTORS 20
#define MAX_TEST_DIMENSIONS 40

typedef struct Table {
    Stream stream;
    Bytes summary;
    int rows;
    VectorSet sets[MAX_ROWS + 1]; /* the last is the query */
    Record records[MAX_ROWS];
    Bytes values;
} Table;

typedef struct Reports {
    BoundSink sink;
    double bounds[MAX_ROWS];
} Reports;

static const void *view(Stream *stream, size_t offset, size_t size)
{
    const Bytes *summary = &((Table *) stream)->summary;

    CHECK(offset + size <= summary->size);
    return summary->data + offset;
}

static const void *view_items(Stream *stream, size_t offset, size_t item_size, int *count)
{
    *count = 1 + random_below(*count);
    return view(stream, offset, item_size * *count);
}

static VectorSet set_of(const Record *record)
{
    return *(const VectorSet *) record->data;
}

static void report(BoundSink *sink, uint32_t row, double bound)
{
    ((Reports *) sink)->bounds[row] = bound;
}

static void ignore_pause(BoundSink *sink, uint32_t rows_passed)
{
}

/* Each vector is near one of a few, so that some sets are very close to the query. */
static void fill_table(Table *table, int fewest, int most, int dimensions, int style)
{
    float centres[MAX_VECTORS][MAX_TEST_DIMENSIONS];
    float noise = random_below(3) ? (float) ldexp(1, -random_below(10)) : 0;
    float *next;

    table->values.size = table->summary.size = 0;
    next = bytes_extend(&table->values, sizeof(float) * (table->rows + 1) * most * dimensions);
    for (int i = 0; i < MAX_VECTORS; i++)
        for (int k = 0; k < dimensions; k++)
            centres[i][k] = random_number(style);
    for (int row = 0; row <= table->rows; row++) {
        int count = fewest + random_below(most - fewest + 1);
        /* Now and then the query is outside all that the table holds. */
        float stretch = row == table->rows && !random_below(4) ? -1.5F : 1;

        table->sets[row] =
            (VectorSet){.count = count, .dimensions = count ? dimensions : 0, .values = next};
        for (int i = 0; i < count; i++) {
            const float *centre = centres[random_below(8) ? i : random_below(MAX_VECTORS)];

            for (int k = 0; k < dimensions; k++)
                *next++ = stretch * centre[k] + noise * random_number(style);
        }
    }
    for (int row = 0; row < table->rows; row++)
        table->records[row] = (Record){.data = &table->sets[row]};
    CHECK(set_summary_encode(&table->summary, table->records, table->rows, set_of, SIZE_MAX) ==
          (uint32_t) table->rows);
}

static void check_scan(Table *table, ChunkQuery *query, const double *distances, double threshold)
{
    static Reports reports;
    Bytes list = {0};

    reports.sink = (BoundSink){.threshold = threshold, .add = report, .pause = ignore_pause};
    for (int row = 0; row < table->rows; row++)
        reports.bounds[row] = INFINITY;
    chunk_list_read(query, &table->stream, 0, table->rows, threshold, &list);
    for (size_t i = 0, count = chunks_sort(&list); i < count; i++) {
        const BoundedChunk *chunk = (const BoundedChunk *) list.data + i;

        query->scan(query, &table->stream, chunk->offset, chunk->first_row, &reports.sink);
    }
    for (int row = 0; row < table->rows; row++)
        CHECK(distances[row] > threshold || reports.bounds[row] <= distances[row]);
    bytes_free(&list);
}

static void check_table(Table *table, int dimensions, bool is_oriented)
{
    static double distances[MAX_ROWS];
    const VectorSet *query = &table->sets[table->rows];
    SetCosts costs = default_set_costs(random_below(4) ? GROUND_L2 : GROUND_L1);
    double least = INFINITY;
    OrientedQuery prepared;

    if (is_oriented)
        oriented_query_init(&prepared, query);
    else
        set_query_init(&prepared.plain, query, costs.ground);
    for (int row = 0; row < table->rows; row++) {
        VectorSet set = set_of(&table->records[row]);

        distances[row] = is_oriented ? oriented_distance(&prepared, &set, true, INFINITY)
                                     : set_distance(&set, query, &costs, INFINITY);
        least = min_double(least, distances[row]);
    }

    ChunkQuery *summary_query = is_oriented ? set_summary_oriented_query(&prepared)
                                            : set_summary_query(&prepared.plain, dimensions);

    check_scan(table, summary_query, distances, least);
    check_scan(table, summary_query, distances, INFINITY);
    for (int i = 0; i < 6; i++)
        check_scan(table, summary_query, distances, distances[random_below(table->rows)]);
}

void test_summaries(void)
{
    static Table table = {.stream = {.view = view, .view_items = view_items}};

    for (int round = 0; round < 1200; round++) {
        bool is_oriented = round % 6 == 0;
        int dimensions =
            is_oriented ? COVER_DIMENSIONS : 1 + random_below(round % 11 ? 9 : MAX_TEST_DIMENSIONS);
        int most = 1 + random_below(is_oriented || round % 4 ? 8 : MAX_VECTORS);

        table.rows = round % 100 == 1 ? MAX_ROWS : 1 + random_below(150);
        fill_table(&table, random_below(2) ? most : random_below(most), most, dimensions,
                   round % NUMBER_STYLES);
        check_table(&table, dimensions, is_oriented);
    }
}
