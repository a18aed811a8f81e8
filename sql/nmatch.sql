-- The talk's noisy table
CREATE TEMP TABLE talk (id text, p real[]);
INSERT INTO talk VALUES
    ('P1', '{1.1,100,1.2,1.6,1.1,1.6,1.2,1.2,1,1}'), ('P2', '{1.4,1.4,1.4,1.5,1.4,100,1.2,1.2,1,1}'),
    ('P3', '{1,1,1,1,1,1,2,100,2,2}'), ('P4', '{20,20,21,20,22,20,20,19,20,20}'),
    ('P5', '{19,21,20,20,20,21,18,20,22,20}'), ('P6', '{21,21,18,19,20,19,21,20,20,20}');
\set q '{1,1,1,1,1,1,1,1,1,1}'
SELECT id, round(nmatch_difference(p, :'q', 6)::numeric, 6) AS six, round((p <-> nmatch(:'q', 8))::numeric, 6) AS eight,
       match_count(p, :'q'), match_count(p, :'q', 0.15) AS tolerant, matched_dimensions(p, :'q', 4),
       dwithin(p, nmatch(:'q', 6), 0.3)
FROM talk;
SELECT (item).id, round(difference::numeric, 6) FROM k_n_match(NULL::talk, 'p', :'q', 4, 6);
SELECT (item).id, frequency FROM frequent_k_n_match(NULL::talk, 'p', :'q', k => 2);
SELECT value_range(p) FROM talk WHERE id > 'P3';

-- Points with the differences on the talk's slide of AD: the 2-2-match is {3, 2}, after five attributes
CREATE TEMP TABLE scores (id integer, p float8[]);
INSERT INTO scores VALUES (1, '{0.4,1,1}'), (2, '{2.8,5.5,2}'), (3, '{6.5,7.8,5}'), (4, '{9,9,9}'), (5, '{3.5,1.5,8}');
SELECT (item).id, difference FROM k_n_match(NULL::scores, 'p', '{3,7,4}', 2, 2, method => 'ad');
SELECT * FROM similarity_last_search();

-- The query is rounded as the column is
SELECT nmatch_difference('{1.1}'::real[], '{1.1}', 1) AS single, nmatch_difference('{1.1}'::float8[], '{1.1}', 1) AS double,
       '{1.1,NULL}'::real[] <-> nmatch('{1.1,1}', 1) AS with_null, match_count('{1.2}'::real[], '{1}', 0.2) AS just_above;

-- Calls as people type them
SELECT nmatch_difference('{1,2}', '{2,5}', 2), nmatch_difference(ARRAY[1,2], ARRAY[2,5], 2),
       nmatch_difference(ARRAY[1.5,2], '{2,5}'::real[], 2, ARRAY[1,2]), nmatch_difference('{1,2}'::bigint[], ARRAY[2.5,5], 1);
SELECT '{1,2}' <-> nmatch('{2,5}', 2), ARRAY[1,2] <-> nmatch(ARRAY[2,5], 2, '{1,2}'), nmatch('{2,5}', 1) <-> ARRAY[1.5,2],
       nmatch('{2,5}', 1) <-> '{1,2}', dwithin('{1,2}', nmatch('{2,5}', 2), 3), dwithin(ARRAY[1,2], nmatch('{2,5}', 2), 2.9);
SELECT match_count('{1,2}', '{1,3}'), matched_dimensions('{1,2,3}', '{3,2,1}', 3), value_range('{1,2}'), value_range(ARRAY[1.5,2]);
SELECT nmatch_difference(NULL, '{1}', 1), nmatch_difference('{1}', NULL, 1), match_count('{1}', '{1}', NULL), nmatch(NULL, 1);

-- Missing values
SELECT n, nmatch_difference('{1,NULL,NaN,Infinity,5}'::real[], '{3,1,1,Infinity,NULL}', n) FROM generate_series(1, 2) n;
SELECT match_count('{1,NULL}', '{1,1}', 1e300), matched_dimensions('{NULL,7}', '{1,1}', 2);
SELECT value_range(p) FROM (VALUES ('{1,NULL,NaN,-1e308}'::float8[]), (NULL), ('{3.5,2,Infinity,1e308}')) v(p);
SELECT value_range(p) IS NULL FROM talk WHERE false;

-- The type
SELECT nmatch('{1.5,NULL,Infinity,-0}', 2), nmatch('{1}', 1, '{0.5}');
SELECT '{"n": 1, "query": [1, null], "scale": null}'::nmatch = nmatch('{1,NaN}', 1), nmatch('{1}', 1) <> nmatch('{2}', 1),
       nmatch('{1}', 1, '{2}')::jsonb::nmatch::json;
SELECT count(DISTINCT m), count(DISTINCT nmatch_hash(m)), count(DISTINCT nmatch_hash_extended(m, 1)),
       bool_and(m <= m AND m >= m AND NOT m < m AND NOT m > m)
FROM generate_series(1, 6) i, nmatch('{1,2,3}', i % 3 + 1) m;

SELECT nmatch_difference('{1,2}', '{1,2,3}', 1);
SELECT '{}'::real[] <-> nmatch('{1}', 1);
SELECT nmatch_difference('{1,2}', '{1,2}', 3);
SELECT matched_dimensions('{1,2}', '{1,2}', 0);
SELECT nmatch('{}', 1);
SELECT nmatch('{{1,2}}', 1);
SELECT nmatch('{1,2}', 1, '{1}');
SELECT nmatch('{1,2}', 1, '{1,0}');
SELECT nmatch_difference('{1,2}', '{1,2}', 1, '{NULL,1}');
SELECT nmatch(array_fill(0, ARRAY[4097]), 1);
SELECT array_fill(1, ARRAY[4096]) <-> nmatch(array_fill(0, ARRAY[4096]), 4096);
SELECT match_count('{1}', '{1}', -1);
SELECT nmatch_difference(ARRAY['1'], '{1}', 1);
SELECT value_range(p) FROM (VALUES ('{1}'::real[]), ('{1,2}')) v(p);
SELECT '{"query": [1], "n": 1.5}'::text::nmatch;
SELECT '{"query": ["1"], "n": 1}'::text::nmatch;
