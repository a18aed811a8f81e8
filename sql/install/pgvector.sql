-- pgvector's type @type@. The strategy numbers are those of src/index/kind.h.

CREATE OPERATOR CLASS @type@_ops DEFAULT FOR TYPE @type@ USING similarity AS
    OPERATOR 2 <-> (@type@, @type@) FOR ORDER BY pg_catalog.float_ops,
    OPERATOR 3 <#> (@type@, @type@) FOR ORDER BY pg_catalog.float_ops,
    OPERATOR 4 <=> (@type@, @type@) FOR ORDER BY pg_catalog.float_ops;

CREATE FUNCTION vecset_from_array(@type@[]) RETURNS vecset
    AS 'MODULE_PATHNAME', 'vecset_from_pgvector_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_from_array(@type@[]) IS 'convert array to vecset';
CREATE CAST (@type@[] AS vecset) WITH FUNCTION vecset_from_array(@type@[]) AS ASSIGNMENT;

