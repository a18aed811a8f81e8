/*
 * The approximate costs of core/codes/cost_block.h. A few vectors of the set and one or two
 * registers of query vectors are taken together, so that all their sums stay in registers.
 */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

#define MOST_VECTORS (LANES == 8 ? 8 : 5)
#define MOST_REGISTERS 2

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a macro */
/* Calls `step` with constants for the numbers of vectors and registers, so that it is unrolled. */
#define WITH_SHAPE(vectors, is_wide, step)                                                         \
    switch (vectors) {                                                                             \
        SHAPE(1, is_wide, step)                                                                    \
        SHAPE(2, is_wide, step)                                                                    \
        SHAPE(3, is_wide, step)                                                                    \
        SHAPE(4, is_wide, step)                                                                    \
        SHAPE(5, is_wide, step)                                                                    \
        SHAPE(6, is_wide, step) SHAPE(7, is_wide, step) SHAPE(8, is_wide, step)                    \
    }
#define SHAPE(vectors, is_wide, step)                                                              \
    case vectors:                                                                                  \
        if ((vectors) <= MOST_VECTORS && (is_wide))                                                \
            step(vectors, MOST_REGISTERS);                                                         \
        else if ((vectors) <= MOST_VECTORS)                                                        \
            step(vectors, 1);                                                                      \
        break;
/* NOLINTEND(bugprone-macro-parentheses) */

/* The last two groups are made equal, since a small group would wait for its own sums. */
ALWAYS_INLINE int next_group(int left)
{
    return left >= 2 * MOST_VECTORS ? MOST_VECTORS : left > MOST_VECTORS ? (left + 1) / 2 : left;
}

/*
 * Where the next vectors' costs go. This and all else that a loop of stores needs is read before
 * it, since the compiler has to assume that each store changes it.
 */
ALWAYS_INLINE float *next_costs(const CostBlock *block)
{
    return block->costs + (size_t) block->vectors * BLOCK_LANES;
}

ALWAYS_INLINE void store_costs(float *next, int vector, int lane, Singles costs, Singles *least)
{
    *(StoredSingles *) (next + (size_t) vector * BLOCK_LANES + lane) = costs;
    *least = singles_min(costs, *least);
}

ALWAYS_INLINE Singles add_term(Singles sum, Singles query, float value, Ground ground)
{
    Singles difference = query - value;

    return ground == GROUND_DOT  ? subtract_product(sum, query, singles_of(value))
           : ground == GROUND_L2 ? add_product(sum, difference, difference)
                                 : sum + singles_abs(difference);
}

ALWAYS_INLINE void float_group(const float *query, int dimensions, const PackedFloat *values,
                               CostBlock *block, int lane, int vectors, int registers,
                               Ground ground)
{
    Singles sums[8][MOST_REGISTERS] = {};
    float *next = next_costs(block);

    for (int k = 0; k < dimensions; k++, query += BLOCK_LANES) {
        UNROLLED
        for (int i = 0; i < vectors; i++) {
            UNROLLED
            for (int r = 0; r < registers; r++)
                sums[i][r] = add_term(sums[i][r], load_singles(query + lane + r * INT_LANES),
                                      values[(size_t) i * dimensions + k], ground);
        }
    }
    UNROLLED
    for (int r = 0; r < registers; r++, lane += INT_LANES) {
        Singles least = load_singles(block->least + lane);

        UNROLLED
        for (int i = 0; i < vectors; i++)
            store_costs(next, i, lane, sums[i][r], &least);
        *(StoredSingles *) (block->least + lane) = least;
    }
}

ALWAYS_INLINE void float_costs_by(const float *query, const VectorSet *set, CostBlock *block,
                                  Ground ground)
{
    for (int done = 0, count; done < set->count; done += count, block->vectors += count) {
        count = next_group(set->count - done);
        for (int lane = 0; lane < block->lanes; lane += MOST_REGISTERS * INT_LANES) {
#define FLOAT_GROUP(vectors, registers)                                                            \
    float_group(query, set->dimensions, set_vector(set, done), block, lane, vectors, registers,    \
                ground)
            WITH_SHAPE(count, block->lanes - lane > INT_LANES, FLOAT_GROUP)
        }
    }
}

void KERNEL(float_costs)(const float *query, const VectorSet *set, CostBlock *block)
{
    if (block->ground == GROUND_DOT)
        float_costs_by(query, set, block, GROUND_DOT);
    else if (block->ground == GROUND_L2)
        float_costs_by(query, set, block, GROUND_L2);
    else
        float_costs_by(query, set, block, GROUND_L1);
}

/* VNNI sums in 32 bits. Otherwise 16 bits are twice as quick, and are widened after each span. */
#if LANES == 8
typedef Ints Sum;
#define add_to_sum(sum, x, q) add_quad_products(sum, x, q)
#define widened(sum) (sum)
#define QUADS_AT_ONCE (MAX_DIMENSIONS / 4)
#define offsets_of(query, span, lane) ((query)->offsets + (lane))
#else
typedef Halves Sum;
#define add_to_sum(sum, x, q) ((sum) + octet_pair_products(x, q))
#define widened(sum) pair_products((Words) (sum), 1 - (Words){})
#define QUADS_AT_ONCE SPAN_QUADS
#define offsets_of(query, span, lane) ((query)->span_offsets + 2 * ((span) * BLOCK_LANES + (lane)))
#endif

typedef Ints Products[8][MOST_REGISTERS];

ALWAYS_INLINE void add_span(const CodeBlock *query, const uint8_t *codes, size_t size, int span,
                            int lane, int vectors, int registers, Products products)
{
    size_t first = (size_t) span * QUADS_AT_ONCE;
    size_t end = min_int((int) first + QUADS_AT_ONCE, query->quads);
    Sum sums[8][MOST_REGISTERS];

    UNROLLED
    for (int i = 0; i < vectors; i++) {
        UNROLLED
        for (int r = 0; r < registers; r++)
            sums[i][r] = (Sum) ((const StoredInts *) offsets_of(query, span, lane))[r];
    }
    for (size_t quad = first; quad < end; quad++) {
        const StoredOctets *factors =
            (const StoredOctets *) (query->codes + 4 * (quad * BLOCK_LANES + lane));

        UNROLLED
        for (int i = 0; i < vectors; i++) {
            Octets x = (Octets) repeat_int(codes + i * size + 4 * quad);

            UNROLLED
            for (int r = 0; r < registers; r++)
                sums[i][r] = add_to_sum(sums[i][r], x, factors[r]);
        }
    }
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        UNROLLED
        for (int r = 0; r < registers; r++)
            products[i][r] = widened(sums[i][r]) + (span > 0 ? products[i][r] : (Ints){});
    }
}

/* A register of the query's lanes. */
typedef struct QueryTerms {
    Singles along;
    Singles step;
    Singles addend; /* the margins for an inner product, or else the squares */
} QueryTerms;

/* The squared distance or the negated inner product of the vectors that the codes stand for. */
ALWAYS_INLINE Singles decoded_cost(QueryTerms query, const CodedVector *vector, Ints product,
                                   Ground ground)
{
    Singles products = ints_to_singles(product);
    Singles gap = query.along - vector->along;

    if (ground == GROUND_DOT)
        return subtract_product(-query.along * vector->along, singles_of(vector->step),
                                add_product(query.addend, products, query.step));
    return subtract_product(add_product(query.addend + vector->squares, gap, gap),
                            query.step + query.step, products * vector->step);
}

ALWAYS_INLINE void code_group(const CodeBlock *query, const char *items, size_t size,
                              CostBlock *block, int lane, int vectors, int registers, Ground ground)
{
    Products products;
    const uint8_t *codes = ((const CodedVector *) items)->codes;

    add_span(query, codes, size, 0, lane, vectors, registers, products);
    if (__builtin_expect(LANES < 8 && query->quads > QUADS_AT_ONCE, 0))
        for (int span = 1; span * QUADS_AT_ONCE < query->quads; span++)
            add_span(query, codes, size, span, lane, vectors, registers, products);

    float *next = next_costs(block);

    UNROLLED
    for (int r = 0; r < registers; r++, lane += INT_LANES) {
        Singles least = load_singles(block->least + lane);
        QueryTerms terms = {.along = load_singles(query->along + lane),
                            .step = load_singles(query->step + lane),
                            .addend = load_singles(
                                (ground == GROUND_DOT ? query->margins : query->squares) + lane)};

        UNROLLED
        for (int i = 0; i < vectors; i++)
            store_costs(next, i, lane,
                        decoded_cost(terms, (const CodedVector *) (items + i * size),
                                     products[i][r], ground),
                        &least);
        *(StoredSingles *) (block->least + lane) = least;
    }
}

ALWAYS_INLINE void code_costs_by(const CodeBlock *query, const char *items, int left,
                                 const char *ahead, CostBlock *block, Ground ground)
{
    size_t size = coded_vector_size(4 * query->quads);

    for (int count; left > 0; left -= count, items += count * size, block->vectors += count) {
        count = next_group(left);
        ahead = prefetch_on(ahead, count * size);
        for (int lane = block->first_lane; lane < block->lanes;
             lane += MOST_REGISTERS * INT_LANES) {
#define CODE_GROUP(vectors, registers)                                                             \
    code_group(query, items, size, block, lane, vectors, registers, ground)
            WITH_SHAPE(count, block->lanes - lane > INT_LANES, CODE_GROUP)
        }
    }
}

void KERNEL(code_costs)(const CodeBlock *query, const void *vectors, int count, const char *ahead,
                        CostBlock *block)
{
    assert(block->ground != GROUND_L1);
    if (block->ground == GROUND_DOT)
        code_costs_by(query, vectors, count, ahead, block, GROUND_DOT);
    else
        code_costs_by(query, vectors, count, ahead, block, GROUND_L2);
}

void KERNEL(copy_costs)(const float *costs, const uint16_t *rows, int count, CostBlock *block)
{
    float *next = next_costs(block);

    for (int lane = 0; lane < block->lanes; lane += INT_LANES) {
        Singles least = load_singles(block->least + lane);

        for (int i = 0; i < count; i++)
            store_costs(next, i, lane, load_singles(costs + (size_t) rows[i] * BLOCK_LANES + lane),
                        &least);
        *(StoredSingles *) (block->least + lane) = least;
    }
    block->vectors += count;
}
