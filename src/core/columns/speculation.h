/*
 * Speculative thresholds for the scan of a VA-file.
 *
 * The scan ranks rows by the upper bounds that their codes give, and takes its thresholds from
 * those rankings. Rows that pass are deferred, and refined at the end if they still qualify.
 *
 * Such a threshold can be too low for two reasons. The rows that set it may prove dead or be
 * rejected by the caller. And the rankings start shorter than k, on the guess that the first
 * segments hold few of the answers. So the thresholds are verified against the exact rankings at
 * the end.
 */
#ifndef SIMILARITY_CORE_COLUMNS_SPECULATION_H
#define SIMILARITY_CORE_COLUMNS_SPECULATION_H

#include "core/base/bytes.h"
#include "core/nmatch/match_levels.h"

/* A callback that computes a row's exact differences and offers them to the exact rankings. */
typedef void RefineRow(int segment, uint32_t row, void *context);

typedef struct Speculation {
    const MatchLevels *exact;
    MatchLevels levels; /* ranked by upper bounds */
    double early_rows;  /* rows still to scan before the rankings get their full length */
    Bytes deferred;     /* the rows to refine, with the lower bounds of their differences */
} Speculation;

void speculation_begin(Speculation *speculation, const MatchLevels *exact, double total_rows,
                       double first_rows);

/* Counts a finished segment's rows, and lengthens the rankings once the early rows are past. */
void speculation_advance(Speculation *speculation, int rows);

/*
 * Defers a row that may enter a level from n0 up, given bounds of its differences. Returns false
 * once so many rows are deferred that the caller should end the speculation.
 */
bool speculation_defer(Speculation *speculation, int n0, int segment, uint32_t row,
                       const double *least, const double *most);

/*
 * Refines the deferred rows. Returns false if an exact ranking is then looser than its speculative
 * one, which may therefore have rejected an answer.
 */
bool speculation_verify(Speculation *speculation, RefineRow *refine, void *context);

#endif
