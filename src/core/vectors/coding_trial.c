#include "core/vectors/coding_trial.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/vectors/components.h"
#include "core/vectors/vector_write.h"

/* A smaller segment is soon merged, and is not worth a trial. */
#define LEAST_ROWS_FOR_TRIAL 256
#define LEAST_BYTES_FOR_TRIAL 262144

#define TRIAL_QUERIES 16

/*
 * A few hard queries would decide the trial by chance. So no query counts more candidates than the
 * one that has this rank, from the easiest.
 */
#define CAPPING_RANK 11

#define LEAST_COMPONENT_SAMPLE 192
#define MOST_COMPONENT_SAMPLE 2048

/* If more are needed, twice as many of 4 bits serve better than these of 7. */
#define FINE_COMPONENTS 32

/* Fewer of 4 bits would save little, and are much slower where the sample has misled. */
#define LEAST_COARSE_COMPONENTS 48

/*
 * While an insert waits, a projection of all rows that takes more multiplications than this is only
 * tried if it may halve the time of a search.
 */
#define MOST_URGENT_WORK 2.2e8

/* A projection that leaves more of the rows in doubt is far from the best one. */
#define POOR_SHARE 0.25

/* These are in nanoseconds. Records are read at random, so their bytes cost more. */
#define BYTE_COST 0.05
#define COMPONENT_BYTE_COST 0.08
#define SECOND_STAGE_COST 65.0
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
    bool is_urgent;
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

/*
 * A query's threshold is the distance of its second nearest row, other than its duplicates. The
 * very nearest is often a near copy, which real queries lack.
 */
static void find_thresholds(Trial *trial)
{
    const VectorRecords *rows = trial->rows;
    size_t dimensions = rows->dimensions;
    float *block = host_alloc(sizeof(float) * (BLOCK_LANES + GROUP_ROWS) * dimensions);
    float *values = block + BLOCK_LANES * dimensions;
    float squares[GROUP_ROWS * BLOCK_LANES];
    double nearest[TRIAL_QUERIES];
    double *second = trial->thresholds;
    CostBlock costs = {.ground = GROUND_L2, .costs = squares};

    for (int i = 0; i < TRIAL_QUERIES; i++) {
        rows->read(sampled(rows, i, TRIAL_QUERIES, 0.3), trial->queries + i * dimensions);
        for (size_t k = 0; k < dimensions; k++)
            block[k * BLOCK_LANES + i] = trial->queries[i * dimensions + k];
        nearest[i] = second[i] = INFINITY;
    }
    for (uint32_t first = 0; first + GROUP_ROWS <= rows->count; first += GROUP_ROWS) {
        for (int i = 0; i < GROUP_ROWS; i++)
            rows->read(&rows->records[first + i], values + i * dimensions);
        cost_block_begin(&costs, TRIAL_QUERIES);
        kernels.float_costs(
            block,
            &(VectorSet){.count = GROUP_ROWS, .dimensions = rows->dimensions, .values = values},
            &costs);
        for (int row = 0; row < GROUP_ROWS; row++) {
            for (int i = 0; i < TRIAL_QUERIES; i++) {
                double square = squares[row * BLOCK_LANES + i];

                if (square > 0 && square < second[i]) {
                    second[i] = max_double(square, nearest[i]);
                    nearest[i] = min_double(square, nearest[i]);
                }
            }
        }
        host_check_interrupts();
    }
    for (int i = 0; i < TRIAL_QUERIES; i++)
        trial->thresholds[i] = sqrt(second[i]);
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

static double winsorized_mean(double counts[static TRIAL_QUERIES])
{
    double most = kernels.nth_smallest(counts, TRIAL_QUERIES, CAPPING_RANK);
    double sum = 0;

    for (int i = 0; i < TRIAL_QUERIES; i++)
        sum += min_double(counts[i], most + 1);
    return sum / TRIAL_QUERIES;
}

static double surviving_share(Trial *trial, VectorCoding coding)
{
    Counter counter = {.sink = {.add = count_row, .pause = no_pause}};
    MemoryStream summary = memory_stream();
    double counts[TRIAL_QUERIES];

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
        counts[i] = counter.rows;
        counter.rows = 0;
        bytes_free(&chunks);
        vector_summary_query_free(query);
    }
    bytes_free(&summary.bytes);
    return winsorized_mean(counts) / TRIAL_ROWS;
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

/* The smallest coding that needs no components is allowed even for the shortest vectors. */
static bool is_allowed(const VectorRecords *rows, VectorCoding coding)
{
    return (coding.bits == 4 && coding.components == 0 && !coding.has_second_stage) ||
           is_small_enough(rows, coding);
}

/* `share` is that of the rows which the coding leaves in doubt without a second stage. */
static void consider(Trial *trial, VectorCoding coding, double share)
{
    double cost = reading_cost(trial, coding);

    if (coding.has_second_stage) {
        cost += share * (SECOND_STAGE_COST + BYTE_COST * (double) second_stage_size(coding));
        share = min_double(share, trial->fine_share);
    }
    cost += share * (REFINE_COST + RECORD_BYTE_COST * trial->rows->records->size);
    if (cost < trial->best_cost && is_allowed(trial->rows, coding)) {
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
    double work = (double) trial->rows->count * coding.dimensions * coding.components;
    double share = trial->is_urgent && work > MOST_URGENT_WORK ? 0.5 : 0.8;

    return coding.components <= min_int(coding.dimensions / 2, MAX_COMPONENTS) &&
           is_small_enough(trial->rows, coding) &&
           reading_cost(trial, coding) < share * trial->best_cost;
}

/* Tries it with and without a second stage, and returns the share that the first leaves. */
static double try_coding(Trial *trial, VectorCoding coding)
{
    double share = surviving_share(trial, coding);

    consider(trial, coding, share);
    coding.has_second_stage = true;
    consider(trial, coding, share);
    return share;
}

/* The numbers go 48, 64, 96, 128 and 192, but a poor result skips to the next power of two. */
static int next_to_try(int components, double share)
{
    int power = 1 << bits_of(components);

    return share > POOR_SHARE && power <= MAX_COMPONENTS ? power : components + power / 4;
}

static void try_projections(Trial *trial)
{
    int dimensions = trial->rows->dimensions;
    VectorCoding fine = {.dimensions = dimensions, .components = FINE_COMPONENTS, .bits = 7};
    VectorCoding coarse = {.dimensions = dimensions,
                           .components = min_int(dimensions / 32 * 16, LEAST_COARSE_COMPONENTS),
                           .bits = 4};

    if (coarse.components < FINE_COMPONENTS || !may_win(trial, coarse))
        return;

    VectorSet sample = sample_for_components(trial);
    ComponentFinder finder;

    component_finder_init(&finder, &sample, &trial->basis.components);
    find_more_components(&finder);
    if (may_win(trial, fine))
        try_coding(trial, fine);
    while (may_win(trial, coarse)) {
        while (finder.count < coarse.components)
            find_more_components(&finder);

        double share = try_coding(trial, coarse);

        /* Once more components have stopped paying, still more will not. */
        if (trial->best.components > FINE_COMPONENTS && trial->best.components < coarse.components)
            break;
        coarse.components = next_to_try(coarse.components, share);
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
                   .is_urgent = is_urgent,
                   .sample = trial_sample(rows, space),
                   .best = is_small_enough(rows, fine) ? fine : coarse,
                   .best_cost = INFINITY};

    find_axis(rows, &trial.axis, &trial.basis.axis);
    if (rows->count >= LEAST_ROWS_FOR_TRIAL &&
        (size_t) rows->count * rows->records->size >= LEAST_BYTES_FOR_TRIAL) {
        trial.queries = host_alloc(sizeof(float) * TRIAL_QUERIES * rows->dimensions);
        find_thresholds(&trial);
        trial.fine_share = surviving_share(&trial, fine);
        consider(&trial, fine, trial.fine_share);
        try_coding(&trial, coarse);
        try_projections(&trial);
        host_free(trial.queries);
    }
    trial.basis.header.coding = trial.best;
    axis_free(&trial.axis);
    return trial.basis;
}
