\echo Use "ALTER EXTENSION similarity UPDATE TO '0.2.0'" to load this file. \quit

-- to_json() and its kin use a cast to json only if the cast has a function.

DROP CAST (vecset AS json);
CREATE FUNCTION vecset_to_json(vecset) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_to_json(vecset) IS 'convert vecset to json';
CREATE CAST (vecset AS json) WITH FUNCTION vecset_to_json(vecset);

DROP CAST (attrgraph AS json);
CREATE FUNCTION attrgraph_to_json(attrgraph) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_to_json(attrgraph) IS 'convert attrgraph to json';
CREATE CAST (attrgraph AS json) WITH FUNCTION attrgraph_to_json(attrgraph) AS ASSIGNMENT;

DROP CAST (nmatch AS json);
CREATE FUNCTION nmatch_to_json(nmatch) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION nmatch_to_json(nmatch) IS 'convert nmatch to json';
CREATE CAST (nmatch AS json) WITH FUNCTION nmatch_to_json(nmatch);
