/* Turns a path of the scan node into its plan. */
#ifndef SIMILARITY_PLANNER_SCAN_CREATE_H
#define SIMILARITY_PLANNER_SCAN_CREATE_H

#include "planner/scan_plan.h"

/*
 * The path's custom_private holds only the OID of its index and the most workers to launch. The
 * expressions are found again in the conditions, which the planner may since have translated.
 */
extern const CustomPathMethods scan_path_methods;

#endif
