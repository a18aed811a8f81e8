/* The summary of single vectors bounds distances that are computed in single precision. */
#include "harness.h"

#include "core/base/host.h"
#include "core/vectors/components.h"
#include "core/vectors/vector_write.h"

#define MAX_ROWS 2500
#define MAX_TEST_DIMENSIONS 300
#define MAX_RANK 20

static float values[(MAX_ROWS + 1) * MAX_TEST_DIMENSIONS];

static void read_vector(const Record *record, float *vector)
{
    memcpy(vector, record->data, record->size);
}

/* NaN sorts last, so it counts as infinity here. */
static double single_distance(const float *a, const float *b, int dimensions, VectorMetric metric)
{
    float sum = 0;
    float a_squares = 0;
    float b_squares = 0;

    for (int k = 0; k < dimensions; k++) {
        sum += metric == METRIC_L2 ? (a[k] - b[k]) * (a[k] - b[k]) : a[k] * b[k];
        a_squares += a[k] * a[k];
        b_squares += b[k] * b[k];
    }

    double cosine = sum / sqrt((double) a_squares * b_squares);

    if (isnan(metric == METRIC_COSINE ? cosine : sum))
        return INFINITY;
    return metric == METRIC_L2       ? sqrt((double) sum)
           : metric == METRIC_COSINE ? 1 - fmax(fmin(cosine, 1), -1)
                                     : -sum;
}

/* Mixtures of a few vectors, with noise. Some are repeated, scaled, negated or zero. */
static void fill_vectors(int count, int dimensions, int style)
{
    static const float factors[] = {1, 1, -1, 0, 3, 1e-22F, 1e-8F, 1e9F, 1e22F};
    static float sources[MAX_RANK][MAX_TEST_DIMENSIONS];
    int rank = 1 + random_below(MAX_RANK);
    float noise = random_below(3) ? (float) ldexp(1, -random_below(12)) : 0;

    for (int i = 0; i < rank; i++)
        for (int k = 0; k < dimensions; k++)
            sources[i][k] = random_number(style);
    for (int row = 0; row < count; row++) {
        float *vector = values + (size_t) row * dimensions;
        const float *a = sources[random_below(rank)];
        const float *b = sources[random_below(rank)];
        const float *copied = row > 0 && !random_below(row == count - 1 ? 2 : 20)
                                  ? values + (size_t) random_below(row) * dimensions
                                  : NULL;
        float factor = factors[random_below(sizeof(factors) / sizeof(factors[0]))];
        float share = (float) random_unit();

        for (int k = 0; k < dimensions; k++) {
            float value = copied ? copied[k] * factor
                                 : share * a[k] + (1 - share) * b[k] + noise * random_number(style);

            vector[k] = fminf(fmaxf(value, -FLT_MAX), FLT_MAX);
        }
    }
}

/* A trial would seldom choose a coding that prunes badly, but its bounds have to hold too. */
static void write_any_coding(Bytes *out, const VectorRecords *rows)
{
    static float sample[MAX_RANK * MAX_TEST_DIMENSIONS];
    VectorCoding coding = {.dimensions = rows->dimensions, .bits = random_below(2) ? 4 : 7};
    VectorSet set = {.count = min_int((int) rows->count, MAX_RANK),
                     .dimensions = rows->dimensions,
                     .values = sample};
    VectorBasis basis = {};
    ComponentFinder finder;
    Axis axis;

    axis_init(&axis, rows->dimensions);
    axis_add_sample(&axis, values);
    axis_store(&axis, &basis.axis);
    if (rows->dimensions >= 2 * BLOCK_LANES && random_below(3)) {
        for (int i = 0; i < set.count; i++) {
            double norm = axis_split(&axis, rows->records[i].data).rest_norm;

            for (int k = 0; k < rows->dimensions; k++)
                sample[i * rows->dimensions + k] = norm > 0 ? (float) (axis.rest[k] / norm) : 0;
        }
        coding.components = 16 * (2 + random_below(rows->dimensions / 32 - 1));
        component_finder_init(&finder, &set, &basis.components);
        while (finder.count < coding.components)
            find_more_components(&finder);
        component_finder_free(&finder);
    }
    coding.has_second_stage = random_below(2);
    basis.header.coding = coding;
    vector_summary_write(out, rows, &basis);
    vector_basis_free(&basis);
    axis_free(&axis);
}

static VectorRecords list_rows(Record *records, const float *vectors, int count, int dimensions)
{
    for (int row = 0; row < count; row++)
        records[row] = (Record){.data = vectors + (size_t) row * dimensions,
                                .size = sizeof(float) * dimensions};
    return (VectorRecords){
        .records = records, .count = count, .dimensions = dimensions, .read = read_vector};
}

static void check_rows(MemoryStream *summary, const VectorRecords *rows, ChunkQuery *prepared,
                       const float *query, VectorMetric metric)
{
    static double distances[MAX_ROWS];

    for (uint32_t row = 0; row < rows->count; row++)
        distances[row] = single_distance(rows->records[row].data, query, rows->dimensions, metric);
    check_summary(summary, prepared, distances, (int) rows->count);
}

void test_vector_summaries(void)
{
    static Record records[MAX_ROWS];

    for (int round = 0; round < 420; round++) {
        int dimensions = 1 + random_below(round % 3 ? MAX_TEST_DIMENSIONS : 12);
        int count = round % 100 == 1 ? MAX_ROWS : 1 + random_below(round % 10 == 2 ? 600 : 60);
        VectorRecords rows = list_rows(records, values, count, dimensions);
        const float *query = values + (size_t) count * dimensions;
        MemoryStream summary = ragged_stream();

        fill_vectors(count + 1, dimensions, round % 2 ? 0 : round % NUMBER_STYLES);
        /* A quick test is skipped unless a whole register of rows is that short. */
        for (int i = 0; round % 7 == 3 && i < count * dimensions; i++)
            values[i] *= 1e-23F;
        if (count > 60)
            vector_summary_encode(&summary.bytes, &rows, (BasisChoice){});
        else
            write_any_coding(&summary.bytes, &rows);
        for (VectorMetric metric = METRIC_L2; metric <= METRIC_COSINE; metric++) {
            ChunkQuery *prepared = vector_summary_query(query, dimensions, metric);

            check_rows(&summary, &rows, prepared, query, metric);
            vector_summary_query_free(prepared);
        }
        bytes_free(&summary.bytes);
    }
}

/* Equal values give the greatest codes, and so the greatest sums. Opposite rows leave no axis. */
void test_greatest_code_sums(void)
{
    static float no_axis[MAX_DIMENSIONS];
    Record records[2];

    for (int dimensions = 8; dimensions <= MAX_DIMENSIONS; dimensions *= 2) {
        VectorRecords rows = list_rows(records, values, 2, dimensions);
        VectorBasis basis = {
            .header.coding = {.dimensions = dimensions, .bits = 4},
            .axis = {.data = (char *) no_axis, .size = sizeof(float) * dimensions}};
        MemoryStream summary = memory_stream();

        for (int k = 0; k < 2 * dimensions; k++)
            values[k] = k < dimensions ? 1 : -1;
        vector_summary_write(&summary.bytes, &rows, &basis);
        for (const float *query = values; query <= values + dimensions; query += dimensions) {
            ChunkQuery *prepared = vector_summary_query(query, dimensions, METRIC_L2);

            check_rows(&summary, &rows, prepared, query, METRIC_L2);
            vector_summary_query_free(prepared);
        }
        bytes_free(&summary.bytes);
    }
}

/* Each vector mixes six sources, with a little noise. */
static void fill_subspace(float *vectors, int count, int dimensions)
{
    static float sources[6][MAX_TEST_DIMENSIONS];

    for (int i = 0; i < 6; i++)
        for (int k = 0; k < dimensions; k++)
            sources[i][k] = (float) (random_unit() - 0.5);
    for (float *vector = vectors; vector < vectors + (size_t) count * dimensions;
         vector += dimensions) {
        for (int k = 0; k < dimensions; k++)
            vector[k] = (float) (0.01 * (random_unit() - 0.5));
        for (int i = 0; i < 6; i++) {
            float weight = (float) (random_unit() - 0.5);

            for (int k = 0; k < dimensions; k++)
                vector[k] += weight * sources[i][k];
        }
    }
}

/* One query scans three segments, of which only the second is like the one before it. */
void test_shared_bases(void)
{
    enum {
        SEGMENTS = 3,
        ROWS = 800,
        DIMENSIONS = 256
    };
    static const uint64_t expected_ids[SEGMENTS] = {0, 0, 2};
    static Record records[ROWS];
    const size_t numbers = (size_t) ROWS * DIMENSIONS;

    fill_subspace(values, 2 * ROWS, DIMENSIONS);
    fill_subspace(values + 2 * numbers, ROWS, DIMENSIONS);
    for (VectorMetric metric = METRIC_L2; metric <= METRIC_COSINE; metric++) {
        const float *query = values + metric * numbers;
        ChunkQuery *prepared = vector_summary_query(query, DIMENSIONS, metric);
        VectorBasis basis = {};

        for (int i = 0; i < SEGMENTS; i++) {
            VectorRecords rows = list_rows(records, values + i * numbers, ROWS, DIMENSIONS);
            MemoryStream summary = ragged_stream();

            vector_summary_encode(&summary.bytes, &rows,
                                  (BasisChoice){.earlier = i > 0 ? &basis : NULL, .new_id = i});
            vector_basis_free(&basis);
            basis = vector_basis_read(&summary.stream);
            CHECK(basis.header.coding.components > 0);
            CHECK(basis.header.basis_id == expected_ids[i]);
            check_rows(&summary, &rows, prepared, query, metric);
            bytes_free(&summary.bytes);
        }
        vector_basis_free(&basis);
        vector_summary_query_free(prepared);
    }
}
