-- An index condition must be an operator, so the planner turns dwithin() into this one.

CREATE TYPE @query@_ball AS (query @query@, radius float8);
COMMENT ON TYPE @query@_ball IS 'all values within the radius of the query';

CREATE FUNCTION similarity_in_ball(value @value@, ball @query@_ball) RETURNS boolean
    AS 'MODULE_PATHNAME', '@query@_in_ball' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION similarity_in_ball(@value@, @query@_ball) IS 'implementation of <@ operator';

CREATE OPERATOR <@ (LEFTARG = @value@, RIGHTARG = @query@_ball, FUNCTION = similarity_in_ball,
    RESTRICT = contsel, JOIN = contjoinsel);
COMMENT ON OPERATOR <@ (@value@, @query@_ball) IS 'dwithin(value, query, radius)';

