#include "core/columns/packed.h"

bool pack_point(const Point *point, Bytes *out)
{
    double least = INT32_MAX;
    double most = INT32_MIN;

    for (int k = 0; k < point->dimensions; k++) {
        double value = point_value(point, k);

        if (!is_finite(value))
            continue;
        if (fabs(value) > INT32_MAX || (int32_t) value != value)
            return false;
        least = min_double(value, least);
        most = max_double(value, most);
    }

    uint64_t bits = bits_of((uint64_t) max_double(most - least, 0) + 1);
    PackedHeader *header =
        bytes_extend(out, sizeof(PackedHeader) + (bits * point->dimensions + 7) / 8);
    uint8_t *next = (uint8_t *) (header + 1);
    uint64_t pending = 0;
    uint64_t pending_bits = 0;

    *header = (PackedHeader){.mark = PACKED_MARK | bits << 16 | point->dimensions,
                             .least = (int32_t) least};
    for (int k = 0; k < point->dimensions; k++) {
        double value = point_value(point, k);

        pending |= (is_finite(value) ? (uint32_t) (value - least) : (1ULL << bits) - 1)
                   << pending_bits;
        for (pending_bits += bits; pending_bits >= 8; pending_bits -= 8, pending >>= 8)
            *next++ = (uint8_t) pending;
    }
    if (pending_bits > 0)
        *next = (uint8_t) pending;
    return true;
}

/*
 * Loads the eight bytes that end where the value does, so that it never reads past the record. For
 * the first values, some of those bytes are the header's.
 */
ALWAYS_INLINE double value_at(PackedHeader header, const uint8_t *numbers, size_t dimension)
{
    size_t bits = (uint32_t) header.mark >> 16;
    size_t end = (bits * (dimension + 1) + 7) / 8;
    uint64_t missing = (1ULL << bits) - 1;
    uint64_t word;

    memcpy(&word, numbers + end - sizeof(word), sizeof(word));
    word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
    word = word >> (64 + bits * dimension - 8 * end) & missing;
    return word == missing ? NAN : (double) ((int64_t) word + header.least);
}

double packed_value(const Record *record, int dimension)
{
    const PackedHeader *header = packed_header(record);

    return value_at(*header, (const uint8_t *) (header + 1), dimension);
}

void unpack_values(const Record *record, double *values)
{
    const PackedHeader *header = packed_header(record);

    for (size_t k = 0, dimensions = packed_dimensions(record); k < dimensions; k++)
        values[k] = value_at(*header, (const uint8_t *) (header + 1), k);
}
