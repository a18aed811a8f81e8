/*
 * The chunks for sets of wide vectors, and for sets that are too large for a tile. Such a chunk is
 * a CodeChunk, the coded sums (core/sets/sum_codes.h) and then a CodedSet for each row, and then
 * the CodedVectors (core/codes/cost_block.h) of all rows. Its segment has one axis
 * (core/codes/axis.h) and one SumQuantiser for all of them. If many of the vectors are repeats, the
 * chunk ends with the number of each one's word (core/sets/vocabulary.h). Within a set, the vectors
 * that are new to the segment come first.
 */
#ifndef SIMILARITY_CORE_SETS_SET_CODES_H
#define SIMILARITY_CORE_SETS_SET_CODES_H

#include "core/codes/axis.h"
#include "core/sets/set_blocks.h"
#include "core/sets/sum_codes.h"
#include "core/sets/vocabulary.h"
#include "core/tiles/chunk_list.h"

typedef struct CodeChunk {
    uint16_t zero; /* where a TileChunk has its number of rows, which tells the two apart */
    uint16_t rows;
    uint16_t dimensions;
    uint16_t summed;   /* summed_dimensions(), or 0 if there are no sums */
    uint32_t axis_at;  /* the offset of the axis in the summary */
    uint32_t words_at; /* the offset of the words' numbers, or 0 */
} CodeChunk;

static_assert(sizeof(CodeChunk) == 16, "CodeChunk is stored");

/*
 * A vector's error and the norm of its rest are nearly proportional to its step. The bound of an
 * inner product allows for these multiples of each vector's own step, which is much tighter than
 * the set's worst case if its vectors differ in length. Any multiples are correct, because a set
 * stores by how much it exceeds them, so these are only typical values. A rounding error has a
 * variance of 1/12, and its norm a deviation of about 1/8. The largest code of a vector is 63, and
 * about 3.3 times the root mean square.
 */
static inline double error_per_step(int dimensions)
{
    return sqrt(dimensions / 12.0) + 0.25;
}

static inline double rest_norm_per_step(int dimensions)
{
    return 19 * sqrt(dimensions);
}

/* Each float is the worst case over the vectors of the set. */
typedef struct CodedSet {
    uint32_t count;
    float error; /* the distance of a vector from its codes; infinite if it was too long to code */
    /* By how much the error and the norm of the rest exceed their multiples of the step */
    float excess_error;
    float excess_rest_norm;
    float largest_norm;
    float least_norm;
} CodedSet;

static_assert(sizeof(CodedSet) == 24, "CodedSet is stored");

/* These two are offsets from the start of the chunk. */
static inline size_t code_chunk_sets_at(const CodeChunk *chunk)
{
    return sizeof(CodeChunk) + sum_codes_size(chunk->summed) * chunk->rows;
}

static inline size_t code_chunk_vectors_at(const CodeChunk *chunk)
{
    return code_chunk_sets_at(chunk) + sizeof(CodedSet) * chunk->rows;
}

/* The quantiser is stored just before the axis. */
static inline size_t sum_quantiser_at(const CodeChunk *chunk)
{
    return chunk->axis_at - sizeof(SumQuantiser);
}

/* Returns the offset of a chunk's vector. A small one never spans two pages. */
static inline size_t coded_vector_at(size_t first_at, size_t size, size_t number)
{
    size_t per_page = items_per_page(size);
    size_t in_first_page = (USUAL_PAGE_BYTES - first_at % USUAL_PAGE_BYTES) / size;

    if (per_page == 0 || number < in_first_page)
        return first_at + number * size;
    number -= in_first_page;
    return (first_at / USUAL_PAGE_BYTES + 1 + number / per_page) * USUAL_PAGE_BYTES +
           number % per_page * size;
}

typedef struct Encoded {
    SplitVector split;
    double error;
} Encoded;

/* Fills the vector's numbers, and leaves its codes, at most `most_code` from 0, in the axis. */
Encoded encode_vector(Axis *axis, const PackedFloat *values, int most_code, CodedVector *vector);

/* What the code chunks of a segment share. */
typedef struct CodeWriter {
    Axis axis;
    size_t axis_at;
    SumQuantiser sums;
    Vocabulary *vocabulary;
} CodeWriter;

void code_chunk_encode(Bytes *out, CodeWriter *writer, const VectorSet *sets, int rows);

/* Scans such chunks for a query, which must outlive it. */
typedef struct CodeScan CodeScan;

CodeScan *code_scan_create(const BlockQuery *query);
void code_chunk_scan(CodeScan *scan, Stream *stream, const BoundedChunk *chunk, BoundSink *sink);

#endif
