#include "types/stored.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/*
 * Hash indexes and hash partitions depend on hashes that were computed with a version byte of 1, so
 * every version is hashed as if it were 1.
 */
#define HASHED_VERSION 1

void unknown_version(TypeFormat format, int version)
{
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("unsupported %s format version %d", format.name, version),
            errdetail("This release of similarity reads version %d.", format.version));
}

void receive_version(TypeFormat format, StringInfo message)
{
    check_version(format, pq_getmsgbyte(message));
}

char *receive_text(TypeFormat format, StringInfo message)
{
    int length;

    receive_version(format, message);
    return pq_getmsgtext(message, message->len - message->cursor, &length);
}

Datum send_text(TypeFormat format, const char *text)
{
    StringInfoData message;

    pq_begintypsend(&message);
    pq_sendbyte(&message, format.version);
    pq_sendtext(&message, text, (int) strlen(text));
    PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

const char *skip_byte_order_mark(const char *text)
{
    size_t length = strlen(BYTE_ORDER_MARK);

    return strncmp(text, BYTE_ORDER_MARK, length) == 0 ? text + length : text;
}

int order_by_bytes(const struct varlena *a, const struct varlena *b)
{
    size_t a_size = VARSIZE_ANY_EXHDR(a);
    size_t b_size = VARSIZE_ANY_EXHDR(b);

    return a_size != b_size ? THREE_WAY(a_size, b_size)
                            : memcmp(VARDATA_ANY(a) + 1, VARDATA_ANY(b) + 1, a_size - 1);
}

int compare_arguments(FunctionCallInfo fcinfo, StoredOrder *order)
{
    struct varlena *a = detoast_packed(PG_GETARG_DATUM(0));
    struct varlena *b = detoast_packed(PG_GETARG_DATUM(1));
    int result = order(a, b);

    /* Sorts and index builds call this without ever resetting their memory. */
    PG_FREE_IF_COPY(a, 0);
    PG_FREE_IF_COPY(b, 1);
    return THREE_WAY(result, 0);
}

Datum hash_argument(FunctionCallInfo fcinfo, bool has_seed)
{
    struct varlena *value = detoast_packed(PG_GETARG_DATUM(0));
    unsigned char *bytes = (unsigned char *) VARDATA_ANY(value);
    int size = (int) VARSIZE_ANY_EXHDR(value);
    unsigned char *copy = NULL;

    if (bytes[0] != HASHED_VERSION) {
        bytes = copy = memcpy(palloc(size), bytes, size);
        bytes[0] = HASHED_VERSION;
    }

    Datum hash =
        has_seed ? hash_any_extended(bytes, size, PG_GETARG_INT64(1)) : hash_any(bytes, size);

    if (copy)
        pfree(copy);
    PG_FREE_IF_COPY(value, 0);
    return hash;
}
