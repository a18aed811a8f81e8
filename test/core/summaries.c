/* A summary must never skip a set within the threshold, by a chunk's bound or by a row's. */
#include "harness.h"

#include "core/base/host.h"
#include "core/sets/set_elements.h"
#include "core/sets/set_summary.h"

#define MAX_ROWS 9000
#define MAX_VECTORS 70
#define MAX_TEST_DIMENSIONS 2000

typedef struct Table {
    MemoryStream summary;
    int rows;
    VectorSet sets[MAX_ROWS + 1]; /* the last is the query */
    Record records[MAX_ROWS];
    Bytes values;
} Table;

static Table table;

static VectorSet set_of(const Record *record)
{
    return *(const VectorSet *) record->data;
}

static void summarize_table(void)
{
    bytes_free(&table.summary.bytes);
    table.summary = ragged_stream();
    for (int row = 0; row < table.rows; row++)
        table.records[row] = (Record){.data = &table.sets[row]};
    CHECK(set_summary_encode(&table.summary.bytes, table.records, table.rows, set_of, SIZE_MAX) ==
          (uint32_t) table.rows);
}

/* Each vector is near one of a few, so that some sets are very close to the query. */
static void fill_table(int fewest, int most, int dimensions, int style)
{
    static float centres[MAX_VECTORS][MAX_TEST_DIMENSIONS];
    float noise = random_below(3) ? (float) ldexp(1, -random_below(10)) : 0;
    bool has_repeats = table.rows > 500 || !random_below(4); /* as the words of texts have */
    float *next;

    table.values.size = 0;
    next = bytes_extend(&table.values, sizeof(float) * (table.rows + 1) * most * dimensions);
    for (int i = 0; i < most; i++)
        for (int k = 0; k < dimensions; k++)
            centres[i][k] = random_number(style);
    for (int row = 0; row <= table.rows; row++) {
        int count = fewest + random_below(most - fewest + 1);
        /* Now and then the query is outside all that the table holds. */
        float stretch = row == table.rows && !random_below(4) ? -1.5F : 1;

        table.sets[row] =
            (VectorSet){.count = count, .dimensions = count ? dimensions : 0, .values = next};
        for (int i = 0; i < count; i++) {
            const float *centre = centres[random_below(8) ? i : random_below(most)];
            float own_noise = has_repeats && random_below(2) ? 0 : noise;

            for (int k = 0; k < dimensions; k++)
                *next++ = stretch * centre[k] + own_noise * random_number(style);
        }
    }
    summarize_table();
}

static double distances[MAX_ROWS];

static void check_matching(int dimensions, bool is_oriented)
{
    const VectorSet *query = &table.sets[table.rows];
    SetCosts costs = default_set_costs(random_below(4) ? GROUND_L2 : GROUND_L1);
    OrientedQuery prepared;

    if (is_oriented)
        oriented_query_init(&prepared, query);
    else
        set_query_init(&prepared.plain, query, costs.ground);
    for (int row = 0; row < table.rows; row++) {
        VectorSet set = set_of(&table.records[row]);

        distances[row] = is_oriented ? oriented_distance(&prepared, &set, true, INFINITY)
                                     : set_distance(&set, query, &costs, INFINITY);
    }
    check_summary(&table.summary,
                  is_oriented ? set_summary_oriented_query(&prepared)
                              : set_summary_query(&prepared.plain, dimensions),
                  distances, table.rows);
}

static void check_measure(int dimensions)
{
    const VectorSet *query = &table.sets[table.rows];
    SetCosts costs = default_set_costs(random_below(4) ? GROUND_L2 : GROUND_L1);
    CappedMeasure capped = random_measure(
        set_distance(&table.sets[0], query, &costs, INFINITY) / (query->count + 1), true);
    BlockQuery prepared;

    block_query_init(&prepared, query, capped.measure->is_inner_product ? GROUND_DOT : costs.ground,
                     capped);
    for (int row = 0; row < table.rows; row++) {
        VectorSet set = set_of(&table.records[row]);

        distances[row] = set_element_distance(&prepared, &set, INFINITY);
    }
    check_summary(&table.summary, set_summary_element_query(&prepared, dimensions), distances,
                  table.rows);
    block_query_free(&prepared);
}

void test_summaries(void)
{
    for (int round = 0; round < 1200; round++) {
        bool is_oriented = round % 6 == 0;
        int dimensions = is_oriented ? COVER_DIMENSIONS : 1 + random_below(round % 11 ? 9 : 40);
        int most = 1 + random_below(is_oriented || round % 4 ? 8 : 20);

        table.rows = round % 100 == 1 ? MAX_ROWS : 1 + random_below(150);
        fill_table(random_below(2) ? most : random_below(most), most, dimensions,
                   round % NUMBER_STYLES);
        check_matching(dimensions, is_oriented);
        check_measure(dimensions);
    }
}

void test_wide_summaries(void)
{
    for (int round = 0; round < 280; round++) {
        int dimensions = 32 + random_below(round % 20 ? 120 : MAX_TEST_DIMENSIONS - 32);
        int most = 1 + random_below(round % 5 == 1 ? MAX_VECTORS : 12);

        table.rows = 1 + random_below(most > 12 || dimensions > 200 ? 12 : 50);
        fill_table(random_below(2) ? most : random_below(most), most, dimensions,
                   round % 2 ? 0 : round % NUMBER_STYLES);
        check_matching(dimensions, false);
        check_measure(dimensions);
        check_measure(dimensions);
    }
}

#define SUMMED_VECTORS 16

/* Returns the number of vectors. The last ones may be zero, like the padding of a smaller set. */
static int fill_spread_set(float *values, int dimensions, float offset, bool alternates)
{
    int count = SUMMED_VECTORS - 2;
    float spread =
        random_below(10) ? 1 + random_number(0) / 64 : (float) ldexp(1, random_below(60));

    for (int i = 0; i < count * dimensions; i++)
        values[i] = offset + (alternates && i / dimensions % 2 ? -spread : spread);
    return count + random_below(3);
}

/* Whatever is added between the two huge vectors is lost to rounding. */
static void add_cancelling_vectors(float *values, int dimensions, int first, int second)
{
    for (int k = 0; k < dimensions; k++) {
        values[first * dimensions + k] = 0x1p70F;
        values[second * dimensions + k] = -0x1p70F;
    }
}

/*
 * If sets differ only in where they lie or in how far they spread, the bound from their sums has
 * nothing to spare.
 */
void test_sum_codes(void)
{
    table.rows = 40;
    for (int round = 0; round < 150; round++) {
        int dimensions = 32 + random_below(40);
        size_t length = (size_t) SUMMED_VECTORS * dimensions;
        float offset = random_below(2) ? 0 : (float) ldexp(1, random_below(20));

        table.values.size = 0;

        float *values = bytes_extend(&table.values, sizeof(float) * length * (table.rows + 1));

        for (int row = 0; row <= table.rows; row++)
            table.sets[row] = (VectorSet){
                .count = fill_spread_set(values + length * row, dimensions, offset, round % 2),
                .dimensions = dimensions,
                .values = values + length * row};
        if (round % 10 == 0) {
            add_cancelling_vectors(values, dimensions, 0, 1);
            add_cancelling_vectors(values + length * table.rows, dimensions, 0, SUMMED_VECTORS - 3);
        }
        summarize_table();
        check_matching(dimensions, false);
    }
}

/* The larger tables have more distinct vectors than are numbered, or than the cache holds. */
void test_repeated_vectors(void)
{
    for (int round = 0; round < 12; round++) {
        table.rows = round < 2 ? 1600 : 501;
        fill_table(10, round % 2 ? 40 : MAX_VECTORS, 32, 0);
        check_measure(32);
    }
}

/*
 * Each value is almost half a step from its code, and the query points along those errors, so the
 * bound of an inner product has nothing to spare. Opposite vectors leave the segment no axis.
 */
void test_worst_rounding(void)
{
    static float vectors[4 * MAX_TEST_DIMENSIONS];
    static float signs[MAX_TEST_DIMENSIONS];

    for (int round = 0; round < 200; round++) {
        int dimensions = 32 + random_below(200);
        VectorSet set = {.count = 4, .dimensions = dimensions, .values = vectors};
        Record record = {.data = &set};
        MemoryStream summary = ragged_stream();
        BlockQuery query;

        for (int k = 0; k < dimensions; k++) {
            signs[k] = random_below(2) ? 1 : -1;

            float value = k == 0 ? 63 : (float) (random_below(9) - 4) + 0.49F * signs[k];

            for (int i = 0; i < set.count; i++)
                vectors[i * dimensions + k] = (i % 2 ? -value : value) * (i < 2 ? 1 : 0.25F);
        }
        block_query_init(&query,
                         &(VectorSet){.count = 1, .dimensions = dimensions, .values = signs},
                         GROUND_DOT, (CappedMeasure){.measure = &maxsim_measure, .cap = INFINITY});
        set_summary_encode(&summary.bytes, &record, 1, set_of, SIZE_MAX);

        double distance = set_element_distance(&query, &set, INFINITY);

        check_summary(&summary, set_summary_element_query(&query, dimensions), &distance, 1);
        block_query_free(&query);
        bytes_free(&summary.bytes);
    }
}
