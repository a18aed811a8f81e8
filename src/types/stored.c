#include "types/stored.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

void unknown_version(const char *type, int version)
{
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("unsupported %s format version %d", type, version),
            errdetail("This release of similarity reads version %d.", FORMAT_VERSION));
}

void receive_version(const char *type, StringInfo message)
{
    check_version(type, pq_getmsgbyte(message));
}

char *receive_text(const char *type, StringInfo message)
{
    int length;

    receive_version(type, message);
    return pq_getmsgtext(message, message->len - message->cursor, &length);
}

Datum send_text(const char *text)
{
    StringInfoData message;

    pq_begintypsend(&message);
    pq_sendbyte(&message, FORMAT_VERSION);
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
                            : memcmp(VARDATA_ANY(a), VARDATA_ANY(b), a_size);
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
    const unsigned char *bytes = (const unsigned char *) VARDATA_ANY(value);
    int size = (int) VARSIZE_ANY_EXHDR(value);
    Datum hash =
        has_seed ? hash_any_extended(bytes, size, PG_GETARG_INT64(1)) : hash_any(bytes, size);

    PG_FREE_IF_COPY(value, 0);
    return hash;
}
