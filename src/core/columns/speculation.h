/*
 * The first phase of a VA-file search: upper bounds from the codes set the limits, and the rows
 * that pass are refined only at the end. That is a hope, since a row may be dead or unwanted; so is
 * the guess that the first segments hold few of the answers. Both are checked afterwards.
 */
#ifndef SIMILARITY_CORE_COLUMNS_SPECULATION_H
#define SIMILARITY_CORE_COLUMNS_SPECULATION_H

#include "core/base/bytes.h"
#include "core/nmatch/match_levels.h"

/* Enters the row's true differences into the true rankings. */
typedef void RefineRow(int segment, uint32_t row, void *context);

typedef struct Hopes {
    const MatchLevels *truth;
    MatchLevels levels; /* ranked by upper bounds */
    double early_rows;  /* left until the guess about them ends */
    Bytes deferred;
} Hopes;

void hopes_init(Hopes *hopes, const MatchLevels *truth, double total_rows, double first_rows);

/* Notes that the search has passed a segment. */
void hopes_advance(Hopes *hopes, int rows);

/* Keeps a row that may enter a level from n0 on. False once so many wait that hoping is useless. */
bool hopes_defer(Hopes *hopes, int n0, int segment, uint32_t row, const double *least,
                 const double *most);

/* Refines the waiting rows. False if the true rankings are then looser than was hoped. */
bool hopes_settle(Hopes *hopes, RefineRow *refine, void *context);

#endif
