/*
 * A survivor is a row whose first bound is within the threshold. The threshold falls during a
 * search, and in the end rules out most of the early survivors. So only those with the least bounds
 * so far go on at once, which is enough to lower the threshold. The others are deferred.
 */
#ifndef SIMILARITY_CORE_VECTORS_SURVIVORS_H
#define SIMILARITY_CORE_VECTORS_SURVIVORS_H

#include "core/vectors/coded_query.h"

typedef struct Survivor {
    uint32_t row;             /* in its segment */
    uint32_t second_stage_at; /* the offset of its SecondStageRow, if it has one */
    float bound;
} Survivor;

/* Its owner starts it as zeros, and frees the bytes. */
typedef struct Deferral {
    Bytes least_bounds; /* a heap of floats, with the greatest on top */
    size_t deferred_rows;
} Deferral;

/* Moves the rows that can wait to `deferred`, and returns how many are left. */
int defer_survivors(Deferral *deferral, const BoundSink *sink, Survivor *rows, int count,
                    Bytes *deferred);

/*
 * Offers the rows that are still within the threshold, with the bounds of their second stage.
 * The array is overwritten.
 */
void offer_survivors(const CodedQuery *query, Stream *stream, BoundSink *sink, Survivor *rows,
                     int count);

#endif
