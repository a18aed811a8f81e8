-- nmatch

CREATE TYPE nmatch;

CREATE FUNCTION nmatch_in(cstring) RETURNS nmatch
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION nmatch_in(cstring) IS 'I/O';

CREATE FUNCTION nmatch_out(nmatch) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION nmatch_out(nmatch) IS 'I/O';

CREATE FUNCTION nmatch_recv(internal) RETURNS nmatch
    AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION nmatch_recv(internal) IS 'I/O';

CREATE FUNCTION nmatch_send(nmatch) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION nmatch_send(nmatch) IS 'I/O';

CREATE TYPE nmatch (INPUT = nmatch_in, OUTPUT = nmatch_out, RECEIVE = nmatch_recv,
    SEND = nmatch_send, STORAGE = external, ALIGNMENT = double);
COMMENT ON TYPE nmatch IS 'n-match query: a point, n and a scale';

CREATE CAST (json AS nmatch) WITH INOUT AS ASSIGNMENT;
CREATE CAST (jsonb AS nmatch) WITH INOUT AS ASSIGNMENT;
CREATE CAST (nmatch AS jsonb) WITH INOUT;

CREATE FUNCTION nmatch_to_json(nmatch) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION nmatch_to_json(nmatch) IS 'convert nmatch to json';
CREATE CAST (nmatch AS json) WITH FUNCTION nmatch_to_json(nmatch);

CREATE FUNCTION nmatch(q float8[], n integer, scale float8[] DEFAULT NULL) RETURNS nmatch
    AS 'MODULE_PATHNAME', 'nmatch_make' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION nmatch(float8[], integer, float8[]) IS
    'the right operand of p <-> nmatch(q, n)';

CREATE FUNCTION nmatch_range_final(float8[]) RETURNS float8[]
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION nmatch_range_final(float8[]) IS 'aggregate final function';

