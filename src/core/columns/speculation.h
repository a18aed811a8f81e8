/*
 * The first phase of a VA-file search: upper bounds from the codes set the thresholds, and the rows
 * that pass are refined only at the end. That is a hope, since a row may be dead or unwanted; so is
 * the guess that the first segments hold few of the answers. Both are checked afterwards.
 */
#ifndef SIMILARITY_CORE_COLUMNS_SPECULATION_H
#define SIMILARITY_CORE_COLUMNS_SPECULATION_H

#include "core/base/bytes.h"
#include "core/nmatch/match_levels.h"

/* Enters the row's true differences into the true rankings. */
typedef void RefineRow(int segment, uint32_t row, void *context);

typedef struct Speculation {
    const MatchLevels *exact;
    MatchLevels levels; /* ranked by upper bounds */
    double early_rows;  /* left until the guess about them ends */
    Bytes deferred;
} Speculation;

void speculation_begin(Speculation *speculation, const MatchLevels *exact, double total_rows,
                       double first_rows);

/* Notes that the search has passed a segment. */
void speculation_advance(Speculation *speculation, int rows);

/* Keeps a row that may enter a level from n0 on. False once so many wait that hoping is useless. */
bool speculation_defer(Speculation *speculation, int n0, int segment, uint32_t row,
                       const double *least, const double *most);

/* Refines the waiting rows. False if the true rankings are then looser than was speculative. */
bool speculation_verify(Speculation *speculation, RefineRow *refine, void *context);

#endif
