SELECT vecset_send('[[1,2],[-2,0]]'), vecset_send('[]');
SELECT encode(attrgraph_send('{"nodes": [{"x": 1}]}'), 'escape'), encode(nmatch_send(nmatch('{1}', 1)), 'escape');

CREATE TEMP TABLE sent (s vecset, g attrgraph, m nmatch);
CREATE TEMP TABLE received (LIKE sent);
INSERT INTO sent VALUES
    ('[[1e-40,0.1],[3,4]]', '{"graph": {"é": 1}, "nodes": [{"id": "ü", "v": [0.1, 2]}]}', nmatch('{0.1,NULL}', 2, '{1,3}')),
    ('[]', '{"directed": true}', NULL);
\copy sent TO 'results/binary.data' (FORMAT binary)
\copy received FROM 'results/binary.data' (FORMAT binary)
SELECT count(*) FROM (TABLE sent INTERSECT TABLE received) same;

-- Bytes that no send function writes
\set SHOW_CONTEXT never
CREATE TEMP TABLE pairs (s vecset(2));
\set load '\\copy pairs FROM ''results/binary.data'' (FORMAT binary)'
\copy (SELECT '\x0200000000'::bytea) TO 'results/binary.data' (FORMAT binary)
:load
\copy (SELECT '\x0120010002'::bytea) TO 'results/binary.data' (FORMAT binary)
:load
\copy (SELECT '\x01000100023f800000'::bytea) TO 'results/binary.data' (FORMAT binary)
:load
\copy (SELECT '\x01000100023f8000007fc00000'::bytea) TO 'results/binary.data' (FORMAT binary)
:load
\copy (SELECT '\x01000100013f800000'::bytea) TO 'results/binary.data' (FORMAT binary)
:load
\copy (SELECT '\x077b7d'::bytea) TO 'results/binary.data' (FORMAT binary)
\copy received (g) FROM 'results/binary.data' (FORMAT binary)

-- A stored value of a later release
BEGIN;
CREATE CAST (bytea AS vecset) WITHOUT FUNCTION;
SELECT '\x0200000000000000'::bytea::vecset;
ROLLBACK;
