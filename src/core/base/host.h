/* What the core needs from the program that embeds it. Each call may leave by longjmp. */
#ifndef SIMILARITY_CORE_BASE_HOST_H
#define SIMILARITY_CORE_BASE_HOST_H

#include <stddef.h>

/* Never returns NULL. After a longjmp the host reclaims whatever was not freed. */
void *host_alloc(size_t size);
void *host_realloc(void *memory, size_t size);
void host_free(void *memory);

void host_check_interrupts(void);

/* As qsort, but it can be interrupted. */
void host_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
