/*
 * What the core needs from its host, the program that embeds it: PostgreSQL, or the core's tests.
 * Any of these functions may raise an error, which leaves by longjmp.
 */
#ifndef SIMILARITY_CORE_BASE_HOST_H
#define SIMILARITY_CORE_BASE_HOST_H

#include <stddef.h>

/* These never return NULL. After an error the host reclaims whatever was not freed. */
void *host_alloc(size_t size);
void *host_realloc(void *memory, size_t size);
void host_free(void *memory);

void host_check_interrupts(void);

/* As qsort, but it can be interrupted. */
void host_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
