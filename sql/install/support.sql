CREATE FUNCTION similarity_dwithin_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION similarity_dwithin_support(internal) IS 'planner support for dwithin';

