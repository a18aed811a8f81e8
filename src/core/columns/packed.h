/*
 * A feature vector of integers may be stored packed: as a PackedHeader, and then each value less
 * the least one, in as many bits as their range needs. All bits set stand for a missing value. The
 * header starts with a signalling NaN, which tells the record from a plain array of doubles, since
 * that has only quiet ones.
 */
#ifndef SIMILARITY_CORE_COLUMNS_PACKED_H
#define SIMILARITY_CORE_COLUMNS_PACKED_H

#include "core/base/bytes.h"
#include "core/base/record.h"
#include "core/nmatch/nmatch.h"

typedef struct __attribute__((packed)) PackedHeader {
    uint64_t mark; /* PACKED_MARK, plus the bits of a value times 2^16, plus the dimensions */
    int32_t least;
} PackedHeader;

static_assert(sizeof(PackedHeader) == 12, "PackedHeader is stored");

#define PACKED_MARK UINT64_C(0x7FF5A5A500000000)

/* Appends the packed record. Returns false, and appends nothing, if some value does not fit. */
bool pack_point(const Point *point, Bytes *out);

static inline const PackedHeader *packed_header(const Record *record)
{
    return record->data;
}

static inline bool is_packed(const Record *record, bool is_single)
{
    return !is_single && record->size > sizeof(PackedHeader) &&
           packed_header(record)->mark >> 32 == PACKED_MARK >> 32;
}

static inline uint32_t packed_dimensions(const Record *record)
{
    return (uint16_t) packed_header(record)->mark;
}

/* Returns NaN if the value is missing. */
double packed_value(const Record *record, int dimension);
void unpack_values(const Record *record, double *values);

/* Returns one value of a record, which is a plain array or a packed one. */
static inline double record_value(const Record *record, int dimension, bool is_single)
{
    return is_packed(record, is_single)
               ? packed_value(record, dimension)
               : point_value(&(Point) {.is_single = is_single, .values = record->data}, dimension);
}

#endif
