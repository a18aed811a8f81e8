/*
 * Approximate costs between a query's vectors and a set's, computed like a matrix product. The
 * query is cut into blocks, and each SIMD lane holds one vector of a block. The costs come either
 * from the set's floats or from its 7-bit codes. Both have a known error, so they bound the exact
 * costs, and tell which pairs have to be computed in double precision.
 */
#ifndef SIMILARITY_CORE_CODES_COST_BLOCK_H
#define SIMILARITY_CORE_CODES_COST_BLOCK_H

#include "core/sets/sets.h"

/* The vectors of a block. If there are fewer, the last one fills the spare lanes. */
#define BLOCK_LANES 32

/* This factor covers the float rounding of a sum of MAX_DIMENSIONS terms, and of rough_sqrt(). */
#define BLOCK_SLACK (1 - 0x1p-11F)

typedef struct CostBlock {
    Ground ground;
    int lanes;      /* that are in use */
    int first_lane; /* code_costs() leaves the lanes before this one alone */
    int vectors;    /* of the set, whose costs have been computed so far */
    /* [vector][lane]. Euclidean costs are squared. */
    float *costs;
    float least[BLOCK_LANES];
    /* How far an exact cost may be below the approximate one, beyond BLOCK_SLACK. */
    float errors[BLOCK_LANES];
} CostBlock;

/* Allocates the `costs` of a block, for a set of this many vectors. */
static inline float *cost_block_space(Scratch *scratch, int vectors)
{
    return scratch_alloc(scratch, sizeof(float) * BLOCK_LANES * vectors);
}

static inline void cost_block_begin(CostBlock *block, int lanes)
{
    block->lanes = lanes;
    block->first_lane = 0;
    block->vectors = 0;
    for (int lane = 0; lane < BLOCK_LANES; lane++)
        block->least[lane] = FLT_MAX;
}

static inline int query_blocks(int vectors)
{
    return (vectors + BLOCK_LANES - 1) / BLOCK_LANES;
}

static inline int lanes_in_block(int vectors, int block)
{
    return min_int(vectors - block * BLOCK_LANES, BLOCK_LANES);
}

/*
 * A set's vector as codes. It is about along * axis + step * (codes - CODE_ZERO), for the axis of
 * core/codes/axis.h. The codes are padded to a multiple of four, which is called a quad.
 */
typedef struct CodedVector {
    float along;
    float step;
    float squares; /* of step * (codes - CODE_ZERO), rounded down generously */
    uint8_t codes[];
} CodedVector;

static_assert(sizeof(CodedVector) == 12, "CodedVector is stored");

#define CODE_ZERO 64

static inline int quad_count(int dimensions)
{
    return (dimensions + 3) / 4;
}

static inline size_t coded_vector_size(int dimensions)
{
    return sizeof(CodedVector) + (size_t) 4 * quad_count(dimensions);
}

/*
 * Without VNNI, products are summed in 16 bits for a span of this many quads, separately for the
 * first and the second half of each quad. The codes of such a half span are never longer than
 * LONGEST_HALF_SPAN, so by the Cauchy-Schwarz inequality the sum fits.
 */
#define SPAN_QUADS 32
#define LONGEST_HALF_SPAN 181

/* A block of query vectors as signed codes. */
typedef struct CodeBlock {
    int quads;
    int8_t *codes;         /* [quad][lane][4] */
    int16_t *span_offsets; /* [span][lane][2]: what takes CODE_ZERO out of a half span's sum */
    int32_t offsets[BLOCK_LANES]; /* the same for the whole sum */
    float along[BLOCK_LANES];
    float step[BLOCK_LANES];
    float squares[BLOCK_LANES];
    float margins[BLOCK_LANES]; /* an inner product is raised by this, times the other's step */
} CodeBlock;

#endif
