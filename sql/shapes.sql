-- The twelve triangles of a box
CREATE FUNCTION pg_temp.box(low float8[], high float8[]) RETURNS TABLE (number bigint, triangle float8[]) LANGUAGE sql AS $$
    SELECT row_number() OVER (), ARRAY(
        SELECT ARRAY(SELECT CASE WHEN (ARRAY[side, corner / 2, corner % 2])[1 + (k - axis + 3) % 3] = 1 THEN high[k] ELSE low[k] END
                     FROM generate_series(1, 3) k)
        FROM unnest(ARRAY[0, half, 3]) corner)
    FROM generate_series(1, 3) axis, generate_series(0, 1) side, generate_series(1, 2) half $$;
CREATE FUNCTION pg_temp.volume(voxels boolean[]) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FILTER (WHERE v) FROM unnest(voxels) v';
CREATE TEMP TABLE cube AS SELECT * FROM pg_temp.box('{-0.1,7,1e6}', '{0.2,7.3,1000000.3}');

-- A cube fills the grid: whole, with any one triangle missing, and with its normals flipped
SELECT resolution, bool_and(pg_temp.volume(voxelize(triangles, resolution)) = resolution ^ 3) AS is_full
FROM unnest('{1,15,16,30,32}'::integer[]) resolution,
     (SELECT array_agg(triangle[1:1] || triangle[3:3] || triangle[2:2]) AS triangles
      FROM cube, generate_series(0, 12) missing
      WHERE number <> missing GROUP BY missing
      UNION ALL SELECT array_agg(triangle) FROM cube) meshes
GROUP BY 1 ORDER BY 1;
SELECT array_dims(voxelize(array_agg(triangle))), pg_temp.volume(voxelize(array_agg(triangle), 128, align => true)) FROM cube;

-- A box whose faces lie between voxels gets no thicker
SELECT c.* FROM (SELECT array_agg(triangle) AS mesh FROM pg_temp.box('{0,0,0}', '{8,4,2}')) m, cover_sequence(voxelize(mesh, 16)) c;

-- A tube stays hollow, however thin its wall
CREATE TEMP TABLE tubes AS
SELECT wall, voxelize(array_agg(triangle), 10) AS voxels
FROM unnest('{2,0.01}'::float8[]) wall,
     LATERAL (VALUES (ARRAY[0,0,0], ARRAY[10,wall,10]), (ARRAY[0,10-wall,0], ARRAY[10,10,10]),
                     (ARRAY[0,wall,0], ARRAY[wall,10-wall,10]), (ARRAY[10-wall,wall,0], ARRAY[10,10-wall,10])) walls(low, high),
     pg_temp.box(low, high)
GROUP BY wall;
SELECT wall, c.* FROM tubes, cover_sequence(voxels) c ORDER BY 1, 2;
SELECT cover_vecset(voxels), cover_vector(voxels, 3), cover_vecset(voxels, 1) FROM tubes WHERE wall = 2;

-- Overlapping bodies give their union, and doubled faces what they enclose. A cavity stays.
CREATE FUNCTION pg_temp.flipped(t float8[]) RETURNS float8[] LANGUAGE sql AS 'SELECT t[1:1] || t[3:3] || t[2:2]';
CREATE FUNCTION pg_temp.outward_box(low float8[], high float8[]) RETURNS SETOF float8[] LANGUAGE sql AS $$
    SELECT CASE WHEN (SELECT sum((t[1][i] - (low[i] + high[i]) / 2)
                                 * ((t[2][j] - t[1][j]) * (t[3][k] - t[1][k]) - (t[2][k] - t[1][k]) * (t[3][j] - t[1][j])))
                      FROM (VALUES (1, 2, 3), (2, 3, 1), (3, 1, 2)) axes(i, j, k)) > 0
                THEN t ELSE pg_temp.flipped(t) END
    FROM pg_temp.box(low, high) b(number, t) $$;
WITH whole AS (SELECT pg_temp.outward_box('{0,0,0}', '{10,10,10}') AS t),
     core AS (SELECT pg_temp.outward_box('{2,2,2}', '{8,8,8}') AS t),
     bars AS (SELECT pg_temp.outward_box('{0,2,2}', '{10,8,8}') AS t UNION ALL SELECT pg_temp.outward_box('{3,0,3}', '{7,10,7}'))
SELECT mesh, pg_temp.volume(voxelize(array_agg(t), 10))
FROM (SELECT 'crossed bars, 360 + 160 - 96', t FROM bars
      UNION ALL SELECT 'each face twice', t FROM whole, generate_series(1, 2)
      UNION ALL SELECT 'two-sided', CASE WHEN back THEN pg_temp.flipped(t) ELSE t END FROM whole, unnest('{f,t}'::boolean[]) back
      UNION ALL SELECT 'one body within another', t FROM (TABLE whole UNION ALL TABLE core) b
      UNION ALL SELECT 'hollow, 1000 - 216', t FROM (TABLE whole UNION ALL SELECT pg_temp.flipped(t) FROM core) b
      UNION ALL SELECT 'hollow, with half of the faces flipped', triangle
                FROM (SELECT * FROM pg_temp.box('{0,0,0}', '{10,10,10}') UNION ALL SELECT * FROM pg_temp.box('{2,2,2}', '{8,8,8}')) b) meshes(mesh, t)
GROUP BY mesh ORDER BY mesh COLLATE "C";

-- A sheet survives: in a layer of voxels, between two, or slanting
SELECT pg_temp.volume(voxelize(flat, 15)) AS odd, pg_temp.volume(voxelize(flat, 16)) AS even, pg_temp.volume(voxelize(slanting, 16)) AS slanting
FROM CAST('{{{0,0,0},{1,0,0},{1,1,0}},{{0,0,0},{1,1,0},{0,1,0}}}' AS float8[]) flat,
     CAST('{{{0,0,0},{1,0,1},{1,1,1}},{{0,0,0},{1,1,1},{0,1,0}}}' AS float8[]) slanting;
SELECT pg_temp.volume(voxelize(ARRAY[[[0,0,0],[1,0,0],[2,0,0]]], 4)) > 0 AS even_a_line;

-- Aligning undoes a rotation
SELECT cover_vecset(voxelize(mesh, 16, align => true))
FROM (SELECT array_agg(ARRAY(SELECT ARRAY[0.6 * t[i][1] - 0.8 * t[i][3], 0.8 * t[i][1] + 0.6 * t[i][3], t[i][2]] FROM generate_series(1, 3) i)) AS mesh
      FROM pg_temp.box('{0,0,0}', '{2,8,4}') b(number, t)) m;

-- Subscripts are the array's own; an empty grid has no covers
SELECT * FROM cover_sequence('[0:0][5:6][-1:1]={{{t,t,f},{f,f,t}}}');
SELECT cover_vecset('{{{f}}}'), cover_vector('{{{f}}}', 1);

-- Orientations: the second set is the first one's mirror image
SELECT a <-> b > 1 AS far, a <~> b AS any_way, oriented_distance(a, b, reflections => false) > 0 AS not_by_turning, a <~> '[]' = a <-> '[]' AS empty
FROM CAST('[[1,2,3,4,5,6],[0,0,1,1,1,2]]' AS vecset) a, CAST('[[2,1,3,5,4,6],[0,0,1,1,1,2]]' AS vecset) b;

-- Views and boxes. The second box is the first, turned, and near the largest numbers.
SELECT cardinality(a), vecset_dims(a), a <-> view_vecset(huge) < 0.01 AS is_same, b.length, b.width, b.height, c.length, c.height
FROM (SELECT array_agg(t) AS mesh,
             array_agg(ARRAY(SELECT ARRAY[6e305 * t[i][1] - 8e305 * t[i][3], 8e305 * t[i][1] + 6e305 * t[i][3], 1e306 * t[i][2]]
                             FROM generate_series(1, 3) i)) AS huge
      FROM pg_temp.box('{0,0,0}', '{2,8,4}') b(number, t)) m, view_vecset(mesh) a, mesh_box(mesh) b, mesh_box(huge) c;
SELECT cardinality(view_vecset('{{{0,0,0},{1e-6,0,0},{0,1e-6,0}},{{1,1,1},{1.000001,1,1},{1,1,1.000001}}}')) AS two_specks;
SELECT view_vecset('{{{0,0,0},{1,1,1},{3,3,3}}}');
SELECT mesh_box('{{{-1e308,0,0},{1e308,0,0},{0,1e308,0}}}');

SELECT voxelize('{}');
SELECT voxelize('{{0,0,0},{1,0,0},{0,1,0}}');
SELECT voxelize('{{{0,0,0},{1,0,0},{0,1,NaN}}}');
SELECT voxelize('{{{1,1,1},{1,1,1},{1,1,1}}}');
SELECT voxelize('{{{0,0,0},{1,0,0},{0,1,0}}}', 129);
SELECT cover_vecset('{{t}}');
SELECT cover_vecset('{{{NULL}}}');
SELECT cover_vecset('{{{t}}}', 0);
SELECT cover_vecset(array_fill(true, '{1,1,129}'));
SELECT '[[1,2]]'::vecset <~> '[]';
