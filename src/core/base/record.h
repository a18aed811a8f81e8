/* A record is a row's value in the form in which an index keeps it. */
#ifndef SIMILARITY_CORE_BASE_RECORD_H
#define SIMILARITY_CORE_BASE_RECORD_H

#include "core/base/common.h"

typedef struct Record {
    const void *data;
    uint32_t size;
    uint32_t row; /* how the owner finds the row after the records have been reordered */
} Record;

#endif
