/*
 * A feature vector of whole numbers may be stored packed: as a header, and then integers of 2 or 4
 * bytes. The least integer stands for a missing value. The header is a signalling NaN, which tells
 * the record from a plain array of doubles, since that has only quiet ones.
 */
#ifndef SIMILARITY_CORE_COLUMNS_PACKED_H
#define SIMILARITY_CORE_COLUMNS_PACKED_H

#include "core/base/bytes.h"
#include "core/base/record.h"
#include "core/nmatch/nmatch.h"

/* Appends the packed record. Returns false, and appends nothing, if some value does not fit. */
bool pack_point(const Point *point, Bytes *out);

/* The lower half of the header is the width of an integer, times 2^16, plus the dimensions. */
#define PACKED_MARK UINT64_C(0x7FF5A5A500000000)

static inline uint64_t packed_header(const Record *record)
{
    return *(const uint64_t *) record->data;
}

static inline bool is_packed(const Record *record, bool is_single)
{
    return !is_single && record->size > sizeof(uint64_t) &&
           packed_header(record) >> 32 == PACKED_MARK >> 32;
}

static inline uint32_t packed_dimensions(const Record *record)
{
    return (uint16_t) packed_header(record);
}

/* Fills `count` values from dimension `first` on, with NaN where they are missing. */
void unpack_values(const Record *record, int first, int count, double *values);

#endif
