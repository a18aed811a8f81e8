-- Each type of array has its own aggregate, since a cast to float8[] takes longer than aggregating.
-- An untyped literal resolves to text.

CREATE FUNCTION vecset_agg_step(internal, @array@) RETURNS internal
    AS 'MODULE_PATHNAME', 'vecset_agg_step@suffix@' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_agg_step(internal, @array@) IS 'aggregate transition function';

CREATE AGGREGATE vecset_agg(@array@) (SFUNC = vecset_agg_step, STYPE = internal,
    FINALFUNC = vecset_agg_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE vecset_agg(@array@) IS 'collect vectors into a vecset';

