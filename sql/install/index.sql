-- The index. The strategy numbers are those of src/index/kind.h.

CREATE FUNCTION similarity_handler(internal) RETURNS index_am_handler
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION similarity_handler(internal) IS 'similarity index access method handler';

CREATE ACCESS METHOD similarity TYPE INDEX HANDLER similarity_handler;
COMMENT ON ACCESS METHOD similarity IS 'exact nearest-neighbour index for matching distances';

CREATE OPERATOR CLASS vecset_ops DEFAULT FOR TYPE vecset USING similarity AS
    OPERATOR 1 <@ (vecset, vecset_ball),
    OPERATOR 2 <-> (vecset, vecset) FOR ORDER BY pg_catalog.float_ops,
    OPERATOR 3 <+> (vecset, vecset) FOR ORDER BY pg_catalog.float_ops,
    OPERATOR 4 <~> (vecset, vecset) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS attrgraph_ops DEFAULT FOR TYPE attrgraph USING similarity AS
    OPERATOR 1 <@ (attrgraph, attrgraph_ball),
    OPERATOR 2 <-> (attrgraph, attrgraph) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS float4_nmatch_ops DEFAULT FOR TYPE real[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS float8_nmatch_ops DEFAULT FOR TYPE float8[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS int2_nmatch_ops DEFAULT FOR TYPE smallint[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS int4_nmatch_ops DEFAULT FOR TYPE integer[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS int8_nmatch_ops DEFAULT FOR TYPE bigint[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS numeric_nmatch_ops DEFAULT FOR TYPE numeric[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE FUNCTION similarity_check(index regclass) RETURNS void
    AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE COST 1000000;
COMMENT ON FUNCTION similarity_check(regclass) IS 'verify a similarity index against its table';

