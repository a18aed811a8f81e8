#include "core/vectors/coding_trial.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/vectors/components.h"
#include "core/vectors/vector_write.h"

/* A smaller segment is soon merged, and is not worth a trial. */
#define LEAST_ROWS_FOR_TRIAL 256
#define LEAST_BYTES_FOR_TRIAL 262144

#define TRIAL_QUERIES 16
#define LEAST_COMPONENT_SAMPLE 192
#define MOST_COMPONENT_SAMPLE 2048

/* The very nearest row is often a near copy, which real queries lack. */
#define THRESHOLD_RANK 2

/* If more are needed, twice as many of 4 bits serve better than these of 7. */
#define MOST_FINE_COMPONENTS 32

/* Beyond this only every second block is tried, and if time is short, none once this many win. */
#define FEW_COMPONENTS 64

/* These are in nanoseconds. Records are read at random, so their bytes cost more. */
#define BYTE_COST 0.05
#define COMPONENT_BYTE_COST 0.08
#define SECOND_STAGE_COST 80.0
#define REFINE_COST 600.0
#define RECORD_BYTE_COST 0.12

/*
 * The summary takes at most this share of the records, which with the host's table of rows keeps an
 * index within one and a half times its values.
 */
#define MOST_SUMMARY_SHARE 0.44

typedef struct Trial {
    const VectorRecords *rows;
    double sharing_rows; /* that the basis is expected to serve */
    Axis axis;
    VectorBasis basis; /* its coding is the one that was tried last */
    VectorRecords sample;
    float *queries;
    double thresholds[TRIAL_QUERIES];
    double fine_share; /* of the rows, that fine codes leave in doubt */
    VectorCoding best;
    double best_cost;
} Trial;

/* Returns one of `count` evenly spaced rows. Each phase, from 0 to 1, gives another sample. */
static const Record *sampled(const VectorRecords *rows, int number, int count, double phase)
{
    return &rows->records[(uint32_t) ((number + phase) * rows->count / count)];
}

VectorRecords trial_sample(const VectorRecords *rows, Record space[static TRIAL_ROWS])
{
    VectorRecords sample = *rows;

    for (int i = 0; i < TRIAL_ROWS; i++)
        space[i] = *sampled(rows, i, TRIAL_ROWS, 0.6);
    sample.records = space;
    sample.count = TRIAL_ROWS;
    return sample;
}

static void find_axis(const VectorRecords *rows, Axis *axis, Bytes *stored)
{
    float *values = host_alloc(sizeof(float) * rows->dimensions);

    axis_init(axis, rows->dimensions);
    for (int i = 0; i < AXIS_SAMPLE; i++) {
        rows->read(sampled(rows, i, AXIS_SAMPLE, 0), values);
        axis_add_sample(axis, values);
    }
    axis_store(axis, stored);
    host_free(values);
}

/* Keeps the least values in ascending order. */
static void keep_least(float least[static THRESHOLD_RANK], float value)
{
    int at = THRESHOLD_RANK - 1;

    if (!(value < least[at]))
        return;
    for (; at > 0 && least[at - 1] > value; at--)
        least[at] = least[at - 1];
    least[at] = value;
}

/* A query's threshold is the distance of one of its nearest rows, other than its duplicates. */
static void find_thresholds(Trial *trial)
{
    const VectorRecords *rows = trial->rows;
    size_t dimensions = rows->dimensions;
    float *block = host_alloc(sizeof(float) * (BLOCK_LANES + GROUP_ROWS) * dimensions);
    float *values = block + BLOCK_LANES * dimensions;
    float squares[GROUP_ROWS * BLOCK_LANES];
    float least[TRIAL_QUERIES][THRESHOLD_RANK];
    CostBlock costs = {.ground = GROUND_L2, .costs = squares};

    for (int i = 0; i < TRIAL_QUERIES; i++) {
        rows->read(sampled(rows, i, TRIAL_QUERIES, 0.3), trial->queries + i * dimensions);
        for (size_t k = 0; k < dimensions; k++)
            block[k * BLOCK_LANES + i] = trial->queries[i * dimensions + k];
        for (int rank = 0; rank < THRESHOLD_RANK; rank++)
            least[i][rank] = INFINITY;
    }
    for (uint32_t first = 0; first + GROUP_ROWS <= rows->count; first += GROUP_ROWS) {
        for (int i = 0; i < GROUP_ROWS; i++)
            rows->read(&rows->records[first + i], values + i * dimensions);
        cost_block_begin(&costs, TRIAL_QUERIES);
        kernels.float_costs(
            block,
            &(VectorSet){.count = GROUP_ROWS, .dimensions = rows->dimensions, .values = values},
            &costs);
        for (int i = 0; i < GROUP_ROWS * BLOCK_LANES; i++)
            if (i % BLOCK_LANES < TRIAL_QUERIES && squares[i] > 0)
                keep_least(least[i % BLOCK_LANES], squares[i]);
        host_check_interrupts();
    }
    for (int i = 0; i < TRIAL_QUERIES; i++)
        trial->thresholds[i] = sqrtf(least[i][THRESHOLD_RANK - 1]);
    host_free(block);
}

typedef struct Counter {
    BoundSink sink;
    int rows;
} Counter;

static void count_row(BoundSink *sink, uint32_t row, double bound)
{
    ((Counter *) sink)->rows++;
}

static void no_pause(BoundSink *sink, uint32_t rows_passed)
{
}

static double surviving_share(Trial *trial, VectorCoding coding)
{
    Counter counter = {.sink = {.add = count_row, .pause = no_pause}};
    MemoryStream summary = memory_stream();

    trial->basis.header.coding = coding;
    vector_summary_write(&summary.bytes, &trial->sample, &trial->basis);
    for (int i = 0; i < TRIAL_QUERIES; i++) {
        ChunkQuery *query = vector_summary_query(trial->queries + (size_t) i * coding.dimensions,
                                                 coding.dimensions, METRIC_L2);
        Bytes chunks = {};

        chunk_list_read(query, &summary.stream, 0, TRIAL_ROWS, INFINITY, &chunks);
        counter.sink.threshold = trial->thresholds[i];
        for (size_t at = 0; at < chunks.size; at += sizeof(BoundedChunk))
            query->scan(query, &summary.stream, (const BoundedChunk *) (chunks.data + at),
                        &counter.sink);
        bytes_free(&chunks);
        vector_summary_query_free(query);
    }
    bytes_free(&summary.bytes);
    return (double) counter.rows / (TRIAL_ROWS * TRIAL_QUERIES);
}

/* The nanoseconds that a search spends on reading the summary, for each row. */
static double reading_cost(const Trial *trial, VectorCoding coding)
{
    return BYTE_COST * (4.0 * lines_per_group(coding) + sizeof(PackedTerms)) +
           COMPONENT_BYTE_COST * (double) components_size(coding) / trial->sharing_rows;
}

bool is_small_enough(const VectorRecords *rows, VectorCoding coding)
{
    return 4.0 * lines_per_group(coding) + sizeof(PackedTerms) +
               (double) second_stage_size(coding) +
               (double) components_size(coding) / rows->count <=
           MOST_SUMMARY_SHARE * rows->records->size;
}

/* `share` is that of the rows which the coding leaves in doubt without a second stage. */
static void consider(Trial *trial, VectorCoding coding, double share)
{
    double cost = reading_cost(trial, coding);

    if (coding.has_second_stage) {
        cost += share * (SECOND_STAGE_COST + RECORD_BYTE_COST * (double) second_stage_size(coding));
        share = min_double(share, trial->fine_share);
    }
    cost += share * (REFINE_COST + RECORD_BYTE_COST * trial->rows->records->size);
    if (cost < trial->best_cost &&
        ((coding.bits == 4 && coding.components == 0 && !coding.has_second_stage) ||
         is_small_enough(trial->rows, coding))) {
        trial->best = coding;
        trial->best_cost = cost;
    }
}

static VectorSet sample_for_components(Trial *trial)
{
    const VectorRecords *rows = trial->rows;
    int count =
        min_int(max_int((int) rows->count / 8, LEAST_COMPONENT_SAMPLE), MOST_COMPONENT_SAMPLE);
    float *values = host_alloc(sizeof(float) * count * rows->dimensions);

    for (int i = 0; i < count; i++) {
        float *vector = values + (size_t) i * rows->dimensions;

        rows->read(sampled(rows, i, count, 0), vector);

        /* The vectors are normalised, so that no outlier decides the components. */
        double norm = axis_split(&trial->axis, vector).rest_norm;

        for (int k = 0; k < rows->dimensions; k++)
            vector[k] = norm > 0 ? (float) (trial->axis.rest[k] / norm) : 0;
    }
    return (VectorSet){.count = count, .dimensions = rows->dimensions, .values = values};
}

/* A projection can only win if reading it takes less than the best coding does in all. */
static bool may_win(const Trial *trial, VectorCoding coding)
{
    return coding.components <= min_int(coding.dimensions / 2, MAX_COMPONENTS) &&
           is_small_enough(trial->rows, coding) &&
           reading_cost(trial, coding) < 0.8 * trial->best_cost;
}

static void try_coding(Trial *trial, VectorCoding coding)
{
    double share = surviving_share(trial, coding);

    consider(trial, coding, share);
    coding.has_second_stage = true;
    consider(trial, coding, share);
}

/* The numbers go 32, 48, 64, 96, 128 and so on. */
static int next_to_try(int components)
{
    return components + (1 << (bits_of(components) - 2));
}

static void try_projections(Trial *trial, bool is_urgent)
{
    VectorCoding coarse = {
        .dimensions = trial->rows->dimensions, .components = BLOCK_LANES, .bits = 4};

    if (!may_win(trial, coarse))
        return;

    VectorSet sample = sample_for_components(trial);
    ComponentFinder finder;

    component_finder_init(&finder, &sample, &trial->basis.components);
    for (; may_win(trial, coarse); coarse.components = next_to_try(coarse.components)) {
        VectorCoding fine = coarse;

        fine.bits = 7;
        while (finder.count < coarse.components)
            find_more_components(&finder);
        try_coding(trial, coarse);
        if (fine.components <= MOST_FINE_COMPONENTS && may_win(trial, fine))
            try_coding(trial, fine);
        /* Once more components have stopped paying, still more will not. */
        if (trial->best.components > 0 && trial->best.components < coarse.components)
            break;
        if (is_urgent && trial->best.components == FEW_COMPONENTS)
            break;
    }
    component_finder_free(&finder);
    host_free((void *) sample.values);
}

VectorBasis fit_basis(const VectorRecords *rows, int segments, bool is_urgent)
{
    VectorCoding coarse = {.dimensions = rows->dimensions, .bits = 4};
    VectorCoding fine = fine_coding(coarse);
    Record space[TRIAL_ROWS];
    Trial trial = {.rows = rows,
                   .sharing_rows = (double) rows->count * segments,
                   .sample = trial_sample(rows, space),
                   .best = is_small_enough(rows, fine) ? fine : coarse,
                   .best_cost = INFINITY};

    find_axis(rows, &trial.axis, &trial.basis.axis);
    if (rows->count >= LEAST_ROWS_FOR_TRIAL &&
        (size_t) rows->count * rows->records->size >= LEAST_BYTES_FOR_TRIAL) {
        trial.queries = host_alloc(sizeof(float) * TRIAL_QUERIES * rows->dimensions);
        find_thresholds(&trial);
        trial.fine_share = surviving_share(&trial, fine);
        try_coding(&trial, coarse);
        consider(&trial, fine, trial.fine_share);
        try_projections(&trial, is_urgent);
        host_free(trial.queries);
    }
    trial.basis.header.coding = trial.best;
    axis_free(&trial.axis);
    return trial.basis;
}
