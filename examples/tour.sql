-- Which parts are most like this bracket? The order of the boxes does not matter.
\set bracket '[[-4.5,0,4, 1,6,8], [0,0,0, 10,6,1]]'
SELECT name, shape <-> :'bracket' AS distance FROM parts ORDER BY distance LIMIT 3;

-- And why? Each box has a partner, or is left over.
SELECT m.* FROM parts, matching(shape, :'bracket') m WHERE name = 'channel';

-- Which parts contain this upright? Whatever else they have is free, and 0 means all of it is there.
SELECT name, shape <-> containment('[[-4.5,0,3, 1,6,5]]', cap => 5) AS missing FROM parts ORDER BY missing LIMIT 3;

-- Which molecules are most like ethanol?
SELECT (item).name, distance
FROM knn_search(NULL::molecules, 'graph', (SELECT graph FROM molecules WHERE name = 'ethanol'), 3);

-- Which days were calm? Five sensors of six must match, so one bad value does not decide.
SELECT day, features <-> nmatch('{20,20,20,20,20,20}', 5) AS difference FROM readings ORDER BY difference;

-- Or leave n open, and count how often each day is among the best two.
SELECT (item).day, frequency FROM frequent_k_n_match(NULL::readings, 'features', '{20,20,20,20,20,20}', k => 2);
