#include "core/vectors/vector_basis.h"

#include "core/tiles/chunk_list.h"

void vector_basis_write(Bytes *out, const VectorBasis *basis)
{
    bytes_append(out, &basis->header, sizeof(VectorHeader));
    bytes_append(out, basis->axis.data, basis->axis.size);
    bytes_align(out, LINE_BYTES);
    bytes_append(out, basis->components.data, components_size(basis->header.coding));
}

static Bytes copy_from(Stream *stream, size_t offset, size_t size)
{
    Bytes copy = {};

    if (size > 0)
        bytes_append(&copy, stream->view(stream, offset, size), size);
    return copy;
}

VectorBasis vector_basis_read(Stream *summary)
{
    size_t at = chunk_list_size(summary);
    VectorBasis basis = {
        .header = *(const VectorHeader *) summary->view(summary, at, sizeof(VectorHeader))};
    VectorCoding coding = basis.header.coding;

    basis.axis = copy_from(summary, axis_offset(at), sizeof(float) * coding.dimensions);
    basis.components = copy_from(summary, components_offset(at, coding), components_size(coding));
    return basis;
}

void vector_basis_free(VectorBasis *basis)
{
    bytes_free(&basis->axis);
    bytes_free(&basis->components);
}
