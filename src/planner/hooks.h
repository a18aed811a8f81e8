/* How the extension's nodes get into plans. */
#ifndef SIMILARITY_PLANNER_HOOKS_H
#define SIMILARITY_PLANNER_HOOKS_H

/*
 * This is called when the library is loaded. That needs no shared_preload_libraries, because the
 * planner opens a table's indexes, and so loads their library, before it makes any path.
 */
void install_planner_hooks(void);

#endif
