/* The callbacks of the access method; README.md has the design. */
#ifndef SIMILARITY_INDEX_AM_H
#define SIMILARITY_INDEX_AM_H

#include "index/storage/cache.h"

#include "access/amapi.h"
#include "nodes/execnodes.h"
#include "nodes/pathnodes.h"

IndexBuildResult *index_build_rows(Relation table, Relation index, IndexInfo *info);
void index_build_empty(Relation index);
char *index_build_phase_name(int64 phase);

bool index_insert_row(Relation index, Datum *values, bool *nulls, ItemPointer tid, Relation table,
                      IndexUniqueCheck unique, bool is_unchanged, IndexInfo *info);

IndexBulkDeleteResult *index_delete_rows(IndexVacuumInfo *info, IndexBulkDeleteResult *stats,
                                         IndexBulkDeleteCallback is_dead, void *context);
IndexBulkDeleteResult *index_clean_up(IndexVacuumInfo *info, IndexBulkDeleteResult *stats);

void index_estimate_cost(PlannerInfo *root, IndexPath *path, double loops, Cost *startup,
                         Cost *total, Selectivity *selectivity, double *correlation, double *pages);

bool index_validate_class(Oid operator_class);

IndexScanDesc scan_begin(Relation index, int keys, int orderings);
void scan_restart(IndexScanDesc scan, ScanKey keys, int key_count, ScanKey orderings,
                  int ordering_count);
bool scan_next(IndexScanDesc scan, ScanDirection direction);
int64 scan_into_bitmap(IndexScanDesc scan, TIDBitmap *bitmap);
void scan_end(IndexScanDesc scan);

bool is_similarity_method(Oid access_method);

#endif
