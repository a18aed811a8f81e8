/*
 * The stored form of a summary of single vectors, and the query as the kernels take it.
 *
 * A vector is split into its coordinate along the segment's axis (core/codes/axis.h) and the rest.
 * The rest may be projected on the segment's principal components, and then leaves a residual, of
 * which only the length is kept. What remains is quantised to codes. The angle between it and
 * its codes is stored, so the triangle inequality bounds the angle between a row and a query.
 *
 * Projected rows are clustered, and each chunk of them has a box (core/vectors/vector_box.h). Rows
 * may also have a second stage of filtering: a 7-bit quantisation of all their dimensions, which is
 * read only for the rows that the first stage leaves in doubt.
 *
 * The summary is the chunk list, a VectorHeader, the axis, the components and then the chunks. A
 * chunk is the lines of codes of all its groups of rows, a VectorGroup for each group, and perhaps
 * a SecondStageRow for each row.
 */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_CODES_H
#define SIMILARITY_CORE_VECTORS_VECTOR_CODES_H

#include "core/base/bytes.h"
#include "core/codes/cost_block.h"

#define GROUP_ROWS 16
#define MAX_VECTOR_CHUNK_ROWS 2048

typedef struct VectorCoding {
    uint16_t dimensions;
    uint16_t components; /* a multiple of 16, which is 0 if the vectors are not projected */
    uint16_t bits;       /* of a code: 4 or 7 */
    uint16_t has_second_stage;
} VectorCoding;

static_assert(sizeof(VectorCoding) == 8, "VectorCoding is stored");

typedef struct VectorHeader {
    VectorCoding coding;
    /* Segments of an index that have the same id have the same basis (vector_basis.h). */
    uint64_t basis_id;
    /* The mean share of a squared length that the components miss in their own rows. */
    double residual_share;
} VectorHeader;

static_assert(sizeof(VectorHeader) == 24, "VectorHeader is stored");

static inline int coded_dimensions(VectorCoding coding)
{
    return coding.components ? coding.components : coding.dimensions;
}

/* A code is stored with this added, which makes it unsigned. */
static inline int code_zero(VectorCoding coding)
{
    return coding.bits == 4 ? 128 : 64;
}

/*
 * A line has four bytes for each row of a group. Those hold four codes of 7 bits, or eight codes of
 * 4 bits. Each of the first four of those is 16 times the lower half of a byte. Each of the last
 * four is the whole byte, so that it need not be unpacked. That costs no precision: whatever the
 * lower half is, the upper half can bring the byte within 8 of any value.
 */
#define LINE_BYTES ((size_t) 4 * GROUP_ROWS)

/*
 * Without VNNI, a 16-bit lane adds up the products of two adjacent 4-bit codes over SUMMED_LINES
 * lines. It cannot overflow if the query's positive codes for it add up to at most MOST_CODE_SUM,
 * and likewise its negative ones.
 */
#define SUMMED_LINES 4
#define MOST_CODE_SUM (INT16_MAX / UINT8_MAX)

/* The bytes of the widest register that has no VNNI. */
#define REPEATED_BYTES 32

static inline int codes_per_line(VectorCoding coding)
{
    return coding.bits == 4 ? 8 : 4;
}

static inline int lines_per_group(VectorCoding coding)
{
    return (coded_dimensions(coding) + codes_per_line(coding) - 1) / codes_per_line(coding);
}

/* These give the offsets of the parts. The components are stored as [block][dimension][lane]. */
static inline size_t axis_offset(size_t header_at)
{
    return header_at + sizeof(VectorHeader);
}

static inline size_t components_offset(size_t header_at, VectorCoding coding)
{
    return align_up(axis_offset(header_at) + sizeof(float) * coding.dimensions, LINE_BYTES);
}

static inline size_t components_size(VectorCoding coding)
{
    return sizeof(float) * align_up(coding.components, BLOCK_LANES) * coding.dimensions;
}

/* What is kept of a vector beside its codes. */
typedef struct VectorTerms {
    float along; /* NaN if the vector is too long to be bounded */
    float norm;  /* of the part that was rounded */
    float per_code_norm;
    float angle; /* at least that between the part and its codes */
    float residual;
} VectorTerms;

/*
 * A row's terms as they are stored. A scan takes about as long as reading its bytes, so two terms
 * share a word. The whole word, read as a float, is close to the first of them.
 */
typedef struct PackedTerms {
    float along;
    /* The norm. If the rows are projected, its lower 16 bits are the upper 16 of the residual. */
    uint32_t lengths;
    /*
     * The float per_code_norm, except that its lowest ANGLE_BITS hold a number n. The angle between
     * the vector and its codes is at most n * n * ANGLE_UNIT.
     */
    uint32_t rounding;
} PackedTerms;

#define RESIDUAL_BITS 16
#define ANGLE_BITS 9
#define ANGLE_UNIT 0x1p-16F /* the greatest angle is then above pi */

/* The most by which packing changes those lengths, and per_code_norm, as shares. */
#define PACKED_LENGTH_SLACK 0x1.04p-8F
#define PACKED_COSINE_SLACK 0x1p-15F

/* The PackedTerms of a group of rows. */
typedef struct VectorGroup {
    float along[GROUP_ROWS];
    uint32_t lengths[GROUP_ROWS];
    uint32_t rounding[GROUP_ROWS];
} VectorGroup;

static_assert(sizeof(VectorGroup) == 192, "VectorGroup is stored");

static inline void group_set_terms(VectorGroup *group, int lane, PackedTerms terms)
{
    group->along[lane] = terms.along;
    group->lengths[lane] = terms.lengths;
    group->rounding[lane] = terms.rounding;
}

typedef struct SecondStageRow {
    PackedTerms terms;
    uint8_t codes[];
} SecondStageRow;

static_assert(sizeof(SecondStageRow) == 12, "SecondStageRow is stored");

static inline VectorCoding fine_coding(VectorCoding coding)
{
    return (VectorCoding) {.dimensions = coding.dimensions, .bits = 7};
}

static inline size_t second_stage_size(VectorCoding coding)
{
    return coding.has_second_stage
               ? sizeof(SecondStageRow) + align_up(coding.dimensions, sizeof(float))
               : 0;
}

/* The offsets of a chunk's parts in the summary. */
typedef struct ChunkParts {
    size_t lines;
    size_t terms;
    size_t second_stage;
    size_t end;
} ChunkParts;

static inline ChunkParts chunk_parts(size_t chunk_at, size_t rows, VectorCoding coding)
{
    size_t groups = (rows + GROUP_ROWS - 1) / GROUP_ROWS;
    ChunkParts at = {.lines = align_up(chunk_at, LINE_BYTES)};

    at.terms = at.lines + LINE_BYTES * lines_per_group(coding) * groups;
    at.second_stage = at.terms + sizeof(VectorGroup) * groups;
    at.end = at.second_stage + second_stage_size(coding) * rows;
    return at;
}

typedef enum VectorMetric {
    METRIC_L2,
    METRIC_INNER_PRODUCT, /* negated */
    METRIC_COSINE
} VectorMetric;

/* The query, in one coding of one segment. */
typedef struct VectorProbe {
    VectorMetric metric;
    int bits;
    int lines;     /* of a group */
    int8_t *codes; /* padded to whole lines */
    /* With 4 bits: each four codes, repeated to fill REPEATED_BYTES, which saves a broadcast. */
    int8_t *repeated_codes;
    int32_t offset; /* what code_zero() adds to a product */
    bool is_projected;
    VectorTerms terms;
    float length; /* of the whole query */
    /*
     * The rounding errors, as shares of the squared lengths: that of the summary, and that of the
     * single-precision distance which it has to bound.
     */
    float coding_slack;
    float distance_slack;
    /*
     * Packed lengths describe a vector that is off the row, by this share of its length apart from
     * the axis. By the triangle inequality that is at most this share of its distance from the
     * query, plus `packing_error`.
     */
    float length_slack;
    float packing_error;
} VectorProbe;

#endif
