-- Text: both spellings, any white space, sorted vectors, one zero
SELECT '[[3,4],[1,2],[1,2]]'::vecset, '{{3,4},{1,2}}'::vecset, E' [\n[ 1 ,\t+2. ]\r\n] '::vecset;
SELECT '[]'::vecset, '{}'::vecset, ' [ ] '::vecset(3), '[[-0]]'::vecset, U&'\FEFF[[1]]'::vecset;
SELECT '[[0.1,1e7,1e-30,3.4028235e38,1e-45,1e-60,16777217]]'::vecset;
SET extra_float_digits = -3;
SELECT '[[1.2345678]]'::vecset;
RESET extra_float_digits;

-- Bad text
\set VERBOSITY default
\set SHOW_CONTEXT never
CREATE FUNCTION pg_temp.read(input text) RETURNS vecset LANGUAGE sql AS 'SELECT input::vecset';
SELECT pg_temp.read('');
SELECT pg_temp.read('[1,2]');
SELECT pg_temp.read('[[1,2]');
SELECT pg_temp.read('[[1 2]]');
SELECT pg_temp.read('[[1,]]');
SELECT pg_temp.read('[[1],{2}]');
SELECT pg_temp.read('[[1]] x');
SELECT pg_temp.read('[[[1]]]');
SELECT pg_temp.read('[[]]');
SELECT pg_temp.read('[[1,2],[3]]');
SELECT pg_temp.read('[[1,2],[3,NaN]]');
SELECT pg_temp.read('[[-Infinity]]');
SELECT pg_temp.read('{{1,NULL}}');
SELECT pg_temp.read('[[1],[1e39]]');

-- Limits
SELECT cardinality(pg_temp.read('[' || repeat('[1],', 8191) || '[1]]'));
SELECT pg_temp.read('[' || repeat('[1],', 8192) || '[1]]');
SELECT vecset_dims(pg_temp.read('[[' || repeat('1,', 4095) || '1]]'));
SELECT pg_temp.read('[[' || repeat('1,', 4096) || '1]]');
SELECT array_fill(1, ARRAY[8193, 1])::vecset;
SELECT vecset_agg(ARRAY[i]) FROM generate_series(1, 1000000) i;

-- The type modifier
CREATE TEMP TABLE sets (s vecset(2));
INSERT INTO sets VALUES ('[[1,2]]'), ('[]'), (ARRAY[[5,6],[3,4]]), ('[[7,8]]'::jsonb), (NULL);
INSERT INTO sets VALUES ('[[1,2,3]]');
COPY sets FROM STDIN;
[[1]]
\.
SELECT s, cardinality(s), vecset_dims(s) FROM sets;
SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'sets'::regclass AND attnum = 1;
\set VERBOSITY terse
CREATE TEMP TABLE bad (s vecset(0));
CREATE TEMP TABLE bad (s vecset(4097));
CREATE TEMP TABLE bad (s vecset(2, 3));
\set VERBOSITY default

-- Casts
SELECT '{{2.5},{1}}'::real[]::vecset, '{{2.5},{1}}'::float8[]::vecset, ARRAY[[2],[1]]::vecset,
       ARRAY[[2.5],[1]]::vecset, '{{2}}'::smallint[]::vecset, '{{2}}'::bigint[]::vecset,
       '{}'::real[]::vecset, '[0:0][5:6]={{1,2}}'::integer[]::vecset;
SELECT '[[2], [1e0]]'::json::vecset, '[[2], [1]]'::jsonb::vecset, '[]'::jsonb::vecset;
SELECT s::real[], s::jsonb, s::json FROM (VALUES ('[[3,4.5],[1,2]]'::vecset), ('[]')) v(s);
SELECT ARRAY[1,2]::vecset;
SELECT ARRAY[[1,NULL]]::vecset;
SELECT '{{NaN}}'::numeric[]::vecset;
SELECT '{{1e300}}'::float8[]::vecset;
SELECT '{}'::jsonb::vecset;
SELECT '[["1"]]'::json::vecset;

-- unnest and vecset_agg
SELECT unnest('[[3,4],[1,2]]'::vecset);
SELECT * FROM unnest('[]'::vecset);
SELECT vecset_agg(v) FROM (VALUES ('{3,4}'::real[]), (NULL), ('{1,2}')) t(v);
SELECT vecset_agg(ARRAY[1.5,2]), vecset_agg('{1,2}'), vecset_agg(NULL), vecset_agg('{1}') FILTER (WHERE false);
SELECT vecset_agg(ARRAY[-i]) OVER (ORDER BY i) FROM generate_series(1, 3) i;
SELECT vecset_agg(v::smallint[]), vecset_agg(v), vecset_agg(v::bigint[]), vecset_agg(v::numeric[]), vecset_agg(v::float8[])
FROM (VALUES ('{3,4}'::integer[]), ('{1,2}')) t(v);
SELECT vecset_agg(v) FROM (VALUES ('{3,4}'::real[]), ('{1}')) t(v);
SELECT vecset_agg(ARRAY[[1,2]]);

-- Comparison
SELECT '[[1],[2]]'::vecset = '{{2},{1}}', '[[1],[1]]'::vecset <> '[[1]]', '[[0]]'::vecset = '[]',
       '[[1]]'::vecset < '[[2]]', '[[1]]'::vecset <= '[[1]]', '[[1]]'::vecset > '[[-1]]', '[]'::vecset >= '[[1]]';
SELECT s FROM (VALUES ('[[1,1]]'::vecset), ('[[10]]'), ('[[2],[3]]'), ('[[2]]'), ('[]'), ('[[-1]]')) v(s) ORDER BY s;
CREATE TEMP TABLE keyed (s vecset PRIMARY KEY) PARTITION BY HASH (s);
CREATE TEMP TABLE keyed_0 PARTITION OF keyed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TEMP TABLE keyed_1 PARTITION OF keyed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO keyed SELECT ARRAY[[i], [0]] FROM generate_series(1, 100) i;
INSERT INTO keyed VALUES ('[[-0],[7]]') ON CONFLICT DO NOTHING RETURNING s;
CREATE INDEX ON keyed USING hash (s);
SELECT count(*) FROM keyed WHERE s = '[[7],[0]]';
