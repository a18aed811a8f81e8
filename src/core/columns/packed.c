#include "core/columns/packed.h"

bool pack_point(const Point *point, Bytes *out)
{
    double largest = 0;

    for (int k = 0; k < point->dimensions; k++) {
        double value = point_value(point, k);

        if (!is_finite(value))
            continue;
        largest = max_double(fabs(value), largest);
        if (largest > INT32_MAX || (int32_t) value != value)
            return false;
    }

    size_t width = largest <= INT16_MAX ? sizeof(int16_t) : sizeof(int32_t);
    uint64_t *header = bytes_extend(out, sizeof(uint64_t) + width * point->dimensions);
    void *numbers = header + 1;

    *header = PACKED_MARK | width << 16 | point->dimensions;
    for (int k = 0; k < point->dimensions; k++) {
        double value = point_value(point, k);

        if (width == sizeof(int16_t))
            ((int16_t *) numbers)[k] = is_finite(value) ? (int16_t) value : INT16_MIN;
        else
            ((int32_t *) numbers)[k] = is_finite(value) ? (int32_t) value : INT32_MIN;
    }
    return true;
}

void unpack_values(const Record *record, int first, int count, double *values)
{
    const void *numbers = (const uint64_t *) record->data + 1;
    const int16_t *shorts = numbers;
    const int32_t *longs = numbers;

    if ((uint32_t) packed_header(record) >> 16 == sizeof(int16_t))
        for (int k = first; k < first + count; k++)
            *values++ = shorts[k] == INT16_MIN ? NAN : (double) shorts[k];
    else
        for (int k = first; k < first + count; k++)
            *values++ = longs[k] == INT32_MIN ? NAN : (double) longs[k];
}
