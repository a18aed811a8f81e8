/*
 * The approximate costs of core/codes/cost_block.h. A few vectors of the set and one or two
 * registers of query vectors are taken together, so that all their sums stay in registers.
 */
#include "core/base/host.h"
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

ALWAYS_INLINE void store_costs(CostBlock *block, int vector, int lane, Singles costs,
                               Singles *least)
{
    *(StoredSingles *) (block->costs + (size_t) (block->vectors + vector) * BLOCK_LANES + lane) =
        costs;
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
    Singles sums[8][MOST_REGISTERS] = {0};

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
            store_costs(block, i, lane, sums[i][r], &least);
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

typedef Ints Products[8][MOST_REGISTERS];

/* Sums the products of the codes in the quads from `first` to `end`, into `sums`. */
ALWAYS_INLINE void sum_quads(const CodeBlock *query, const uint8_t *codes, size_t size, int first,
                             int end, int lane, int vectors, int registers, Products sums)
{
    for (int quad = first; quad < end; quad++) {
        const int8_t *factors = query->codes + 4 * ((size_t) quad * BLOCK_LANES + lane);

        UNROLLED
        for (int i = 0; i < vectors; i++) {
            Octets x = (Octets) repeat_int(codes + i * size + 4 * (size_t) quad);

            UNROLLED
            for (int r = 0; r < registers; r++) {
                Octets q = *(const StoredOctets *) (factors + r * REGISTER_BYTES);

                sums[i][r] = LANES == 8 ? add_quad_products(sums[i][r], x, q)
                                        : (Ints) ((Halves) sums[i][r] + octet_pair_products(x, q));
                KEEP_IN_REGISTER(sums[i][r]);
            }
        }
    }
}

ALWAYS_INLINE void start_sums(const void *offsets, int vectors, int registers, Products sums)
{
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        UNROLLED
        for (int r = 0; r < registers; r++)
            sums[i][r] = ((const StoredInts *) offsets)[r];
    }
}

ALWAYS_INLINE void group_products(const CodeBlock *query, const uint8_t *codes, size_t size,
                                  int lane, int vectors, int registers, Products products)
{
    if (LANES == 8) {
        start_sums(query->offsets + lane, vectors, registers, products);
        sum_quads(query, codes, size, 0, query->quads, lane, vectors, registers, products);
        return;
    }
    start_sums((const int32_t[MOST_REGISTERS *INT_LANES]){0}, vectors, registers, products);
    for (int first = 0; first < query->quads; first += SPAN_QUADS) {
        Products halves;

        start_sums(query->span_offsets + 2 * (first / SPAN_QUADS * BLOCK_LANES + lane), vectors,
                   registers, halves);
        sum_quads(query, codes, size, first, min_int(first + SPAN_QUADS, query->quads), lane,
                  vectors, registers, halves);
        UNROLLED
        for (int i = 0; i < vectors; i++) {
            UNROLLED
            for (int r = 0; r < registers; r++)
                products[i][r] += pair_products((Words) halves[i][r], 1 - (Words){0});
        }
    }
}

/* The squared distance or the negated inner product of the vectors that the codes stand for. */
ALWAYS_INLINE Singles decoded_cost(const CodeBlock *query, int lane, const CodedVector *vector,
                                   Ints product, Ground ground)
{
    Singles along = load_singles(query->along + lane);
    Singles step = load_singles(query->step + lane);
    Singles across = ints_to_singles(product) * vector->step;

    if (ground == GROUND_DOT)
        return subtract_product(-along * vector->along, step, across);
    along -= vector->along;
    return subtract_product(
        add_product(load_singles(query->squares + lane) + vector->squares, along, along),
        step + step, across);
}

ALWAYS_INLINE void code_group(const CodeBlock *query, const char *items, size_t size,
                              CostBlock *block, int lane, int vectors, int registers, Ground ground)
{
    Products products;

    group_products(query, ((const CodedVector *) items)->codes, size, lane, vectors, registers,
                   products);
    UNROLLED
    for (int r = 0; r < registers; r++, lane += INT_LANES) {
        Singles least = load_singles(block->least + lane);

        UNROLLED
        for (int i = 0; i < vectors; i++)
            store_costs(block, i, lane,
                        decoded_cost(query, lane, (const CodedVector *) (items + i * size),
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
        for (int lane = 0; lane < block->lanes; lane += MOST_REGISTERS * INT_LANES) {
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
