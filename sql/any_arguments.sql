-- The extension is trusted, so any role can call any of its functions with any arguments.
CREATE ROLE regress_anyone;
SET ROLE regress_anyone;
SET jit = off;
SELECT setseed(0.25) \gset

-- An aggregate of one's own can start a transition function from any state
CREATE FUNCTION pg_temp.range_from(state text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE AGGREGATE pg_temp.own(anyarray) (SFUNC = nmatch_range_step, STYPE = float8[], INITCOND = %L)', state);
    RETURN pg_temp.own('{1,2}'::real[]);
EXCEPTION WHEN others THEN
    RETURN SQLERRM;
END $$;
SELECT state, pg_temp.range_from(state)
FROM unnest(ARRAY['{0,5,0,5}', '{NULL,NULL,NULL,NULL}', '{0,0,0,0,0}', '{{0,0},{0,0}}', '{}']) state;
SELECT nmatch_range_final('{1,NULL}');

-- Every function, with awkward values of each type: it returns or raises an error, and the server stays up
CREATE TEMP TABLE rows AS SELECT '[[1,2]]'::vecset AS s, '{}'::attrgraph AS g, '{1,2}'::real[] AS p, 'a' AS label;
CREATE TEMP TABLE samples (type regtype, literal text);
INSERT INTO samples
SELECT type::regtype, CASE WHEN type LIKE 'any%' THEN value ELSE format('%L::%s', value, type) END
FROM (VALUES
    ('vecset', ARRAY['[]', '[[1,2]]', '[[3e38],[-3e38]]', '[[1,2,3,4,5,6]]']),
    ('attrgraph', ARRAY['{}', '{"directed": true, "nodes": [{"x": "a"}], "edges": [{"source": 0, "target": 0}]}',
                        '{"nodes": [{"x": [3e38, 0]}, {}], "edges": [{"source": 0, "target": 1, "x": 1}]}']),
    ('nmatch', ARRAY['{"query": [null], "n": 1}', '{"query": [1, 1e308], "n": 2, "scale": [1e-300, 1]}']),
    ('similarity_measure', ARRAY['{"measure": "jaccard", "cap": 1e-320, "query": [[1, 2]]}', '{"measure": "maxsim", "query": [[3e38]]}',
                                 '{"measure": "containment", "cap": 1e308, "query": []}', '{"measure": "chamfer", "query": {}}',
                                 '{"measure": "earth_mover", "query": {"nodes": [{}], "edges": [{"source": 0, "target": 0}]}}']),
    ('anynonarray', ARRAY['1', '''a''::text', '''[[1,2]]''::vecset', '''{}''::attrgraph', 'NULL::rows']),
    ('vecset_ball', ARRAY['(,)', '([],NaN)', '("[[1,2]]",-1)']),
    ('attrgraph_ball', ARRAY['(,1)', '({},Infinity)']),
    ('nmatch_ball', ARRAY['(,)', '("{""query"": [1], ""n"": 1}",0)']),
    ('float8[]', ARRAY['{}', '{NULL}', '{1,2}', '{NaN,Infinity}', '[-5:-4]={1e308,-1e308}', '{{1,2},{3,NULL}}', '{{{0,0,0},{1,0,0},{0,1,1}}}']),
    ('real[]', ARRAY['{}', '{{NULL}}', '{{1},{2}}']), ('smallint[]', ARRAY['{}', '{{1,NULL}}']), ('integer[]', ARRAY['{}', '{{{1}}}']),
    ('bigint[]', ARRAY['{{9223372036854775807}}']), ('numeric[]', ARRAY['{{1e400}}', '{{NaN,NULL}}']),
    ('boolean[]', ARRAY['{}', '{{{t}}}', '{{{NULL}}}', '[2147483645:2147483646][1:1][1:1]={{{t}},{{f}}}']),
    ('text[]', ARRAY['{}', '{NULL}', '{{x},{x}}']), ('cstring[]', ARRAY['{}', '{NULL}', '{{1}}', '{x}']),
    ('text', ARRAY['', 's', 'g', 'p', 'label', '{1,2}', '[[1,2]]', '{}', 'auto', '<->', '<~>', 'l1', 'jaccard']),
    ('cstring', ARRAY['', '[[1', '{}']), ('json', ARRAY['null', '[[1]]']),
    ('jsonb', ARRAY['null', '[]', '{}', '{"x": 1e400}', '{"nodes": {"x": {"mean": [], "stddev": []}}}']),
    ('integer', ARRAY['-2147483648', '0', '1', '2', '2147483647']), ('bigint', ARRAY['-1']), ('boolean', ARRAY['t', 'f']),
    ('float8', ARRAY['-Infinity', '0', '1', 'NaN', '1e308']), ('oid', ARRAY['0']), ('regclass', ARRAY['0', 'pg_class_oid_index']),
    ('anyelement', ARRAY['NULL::rows', 'NULL::rows', 'NULL::rows', '1', 'NULL::vecset_ball']),
    ('anyarray', ARRAY['''{}''::real[]', '''{1,2}''::real[]', '''{NULL,1e400}''::numeric[]', '''{{1}}''::int[]', '''{a,b}''::text[]', '''{(,)}''::vecset_ball[]'])
) v(type, "values"), unnest("values") value;

CREATE FUNCTION pg_temp.try(function oid, OUT returned integer, OUT internal_errors integer) LANGUAGE plpgsql AS $$
DECLARE
    call text;
BEGIN
    returned := 0;
    internal_errors := 0;
    FOR attempt IN 1..40 * (SELECT pronargs + 1 FROM pg_proc WHERE oid = function) LOOP
        SELECT format('SELECT %s(%s)::text', proname, (
                   SELECT string_agg(CASE WHEN random() < 0.05 AND type::regtype::text NOT LIKE 'any%' THEN format('NULL::%s', type::regtype)
                                          ELSE (SELECT literal FROM samples s WHERE s.type = a.type ORDER BY random() LIMIT 1) END, ', ' ORDER BY place)
                   FROM unnest(proargtypes::oid[]) WITH ORDINALITY a(type, place)))
        INTO call FROM pg_proc WHERE oid = function;
        BEGIN
            EXECUTE call;
            returned := returned + 1;
        EXCEPTION WHEN internal_error THEN
            internal_errors := internal_errors + (SQLERRM !~ 'non-aggregate context')::integer;
        WHEN others THEN
        END;
    END LOOP;
END $$;

CREATE TEMP VIEW callable AS
SELECT p.* FROM pg_proc p JOIN pg_depend d ON d.classid = 'pg_proc'::regclass AND d.objid = p.oid
WHERE d.refobjid = (SELECT oid FROM pg_extension WHERE extname = 'similarity') AND d.deptype = 'e'
  AND 'internal'::regtype <> ALL (proargtypes);
SELECT DISTINCT type::regtype AS type_without_samples FROM callable, unnest(proargtypes::oid[]) type WHERE type NOT IN (SELECT s.type FROM samples s);
SELECT count(*) > 90 AS all_functions, sum(returned) > 3000 AS many_calls_returned, sum(internal_errors) AS internal_errors
FROM (SELECT oid FROM callable ORDER BY oid) f, pg_temp.try(oid);

RESET ROLE;
DROP OWNED BY regress_anyone;
DROP ROLE regress_anyone;
