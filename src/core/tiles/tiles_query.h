/*
 * Scanning chunks of tiles for the nearest-vector bound of each set. That is a lower bound of the
 * matching distance, in which each vector is charged the distance to its nearest vector in the
 * other set. Where it applies, a cheaper prefilter on 7-bit codes rejects most rows first.
 */
#ifndef SIMILARITY_CORE_TILES_TILES_QUERY_H
#define SIMILARITY_CORE_TILES_TILES_QUERY_H

#include "core/elements/element_measure.h"
#include "core/tiles/chunk_list.h"
#include "core/tiles/tiles.h"

typedef uint32_t TileRows; /* one bit for each row of a tile */

/* The query is quantised more finely than the rows, to eighths of a step. */
#define TILE_SUBSTEPS 8

/* This factor covers the kernels' float rounding, in the longest sum and in rough_sqrt(). */
#define TILE_SLACK (1 - 0x1p-10F)

/* This many steps cover the rounding of doubles while the codes were computed. */
#define CODING_SLACK 1e-4F

/* Stands in for infinity: it exceeds any sum of costs, but can be added without overflow. */
#define TILE_MAX_NORM 1e30F

/*
 * The prefilter handles vectors of up to PREFILTER_PAIRS pairs of dimensions. Its unit of distance
 * is 2 * sqrt(2) steps, since it halves both the codes and the squared distances.
 */
#define PREFILTER_PAIRS 4
#define PREFILTER_UNIT 2.8284271F

/* A query vector for the prefilter. Each 16 bits are stored twice, to be broadcast as 32. */
typedef struct PrefilterVector {
    int8_t negated[PREFILTER_PAIRS][2][2];
    uint16_t surplus[2]; /* the excess of the prefilter's sums over half the squared distance */
    float outside;       /* its squared distance from the chunk's bounding box; never 0 */
    float norm;
} PrefilterVector;

/*
 * The query, quantised for one chunk. All distances are in steps. If the chunk has sets larger than
 * the query, the origin follows the query's vectors and stands for its blanks
 * (core/assignment/assignment.h).
 */
typedef struct TileProbe {
    Ground ground;
    int query_vectors;
    int vectors; /* in the chunk's largest set */
    int pairs;   /* of dimensions */
    size_t tile_size;
    bool has_counts;
    int16_t *codes;    /* negated; [query vector][2 * pairs] */
    int32_t *constant; /* by query vector: the part of its cost that is the same for every row */
    float *norm;       /* by query vector: its distance from the origin */
    float least_norm;
    float leftover_norms; /* the least cost of the query vectors in excess of `vectors` */
    float error;          /* the total quantisation error of the query's vectors */
    float largest_error;  /* of one of them */
    float origin_error;
    float set_error;       /* the quantisation error to allow for each vector of a set */
    bool has_smaller_sets; /* some set has fewer vectors than the query */
    bool has_prefilter;
    PrefilterVector *prefilter;
    uint16_t prefilter_offset;
    float prefilter_error;
    /* For the measures of core/elements */
    float pair_error; /* the most that quantisation changes the cost of one pair */
    float per_cap;    /* 1 / cap, or 0 for none */
    bool takes_maximum;
    float threshold;
    const char *ahead; /* the address to prefetch, or NULL */
    void *nearest;     /* working space: a register for each of `vectors` */
} TileProbe;

#define FOLDED_VECTOR_BYTES (3 * TILE_PAIR_BYTES)

/*
 * Folding replaces the centre coordinates of a cover set (core/sets/oriented.h) by their absolute
 * values. On codes that is max(x, mirror - x), where x is the code, or MAX_CODE - code if `flip` is
 * set.
 */
typedef struct TileFold {
    uint8_t flip[FOLDED_VECTOR_BYTES];
    uint8_t mirror[FOLDED_VECTOR_BYTES];
} TileFold;

typedef struct TileQuery {
    Ground ground;
    int count;
    int dimensions;       /* of `values`; a chunk may have fewer */
    const double *values; /* the owner may rewrite them between chunks */
    const double *norms;
    double *norm_sums;    /* [i] is the sum of the i smallest norms */
    CappedMeasure capped; /* its measure is NULL for the matching distance */
    /*
     * Normally 1. In the first of an array of queries it is their number: the tiles are then
     * folded, and each row gets its least bound over all the queries.
     */
    int variants;
    TileProbe probe;
    Bytes nearest;
    Bytes folded;
} TileQuery;

/* `norms` may be NULL if every set is as large as the query. */
void tile_query_init(TileQuery *query, Ground ground, int count, int dimensions,
                     const double *values, const double *norms);

/* Fills the query's probe for a chunk, and returns a lower bound for all its rows, in steps. */
double tile_query_prepare(TileQuery *query, const TileChunk *chunk, const double *corner);

/* What turns a side that the kernel has given, if it has no cap, into a cost. */
typedef struct SideScale {
    double unit;
    double offset;
} SideScale;

/* Fills the probe of a query that has a measure of core/elements. */
SideScale tile_query_prepare_sides(TileQuery *query, const TileChunk *chunk, const double *corner);

void tile_chunk_scan(TileQuery *query, Stream *stream, const BoundedChunk *chunk, BoundSink *sink);

#endif
