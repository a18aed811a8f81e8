-- Small made-up tables of all three kinds.

-- A part is a set of boxes: centre x, y, z, then extent x, y, z.
CREATE TABLE parts (name text, shape vecset(6));
INSERT INTO parts VALUES
    ('plate',         '[[0,0,0, 10,10,1]]'),
    ('angle bracket', '[[0,0,0, 10,6,1], [-4.5,0,4, 1,6,7]]'),
    ('tall bracket',  '[[-4.5,0,5, 1,6,9], [0,0,0, 10,6,1]]'),
    ('channel',       '[[0,0,0, 10,6,1], [-4.5,0,3, 1,6,5], [4.5,0,3, 1,6,5]]'),
    ('bolt',          '[[0,0,0, 2,2,10], [0,0,6, 4,4,2]]');

-- Heavy atoms and their bonds, as NetworkX's node-link JSON.
CREATE TABLE molecules (name text, graph attrgraph);
INSERT INTO molecules VALUES
    ('methanol', '{"nodes": [{"element": "C"}, {"element": "O"}],
                   "edges": [{"source": 0, "target": 1, "bond": "single"}]}'),
    ('ethanol', '{"nodes": [{"element": "C"}, {"element": "C"}, {"element": "O"}],
                  "edges": [{"source": 0, "target": 1, "bond": "single"},
                            {"source": 1, "target": 2, "bond": "single"}]}'),
    ('ethylamine', '{"nodes": [{"element": "C"}, {"element": "C"}, {"element": "N"}],
                     "edges": [{"source": 0, "target": 1, "bond": "single"},
                               {"source": 1, "target": 2, "bond": "single"}]}'),
    ('acetic acid', '{"nodes": [{"element": "C"}, {"element": "C"}, {"element": "O"}, {"element": "O"}],
                      "edges": [{"source": 0, "target": 1, "bond": "single"},
                                {"source": 1, "target": 2, "bond": "single"},
                                {"source": 1, "target": 3, "bond": "double"}]}');

-- Six sensors a day, of which one may spike or drop out.
CREATE TABLE readings (day text, features real[]);
INSERT INTO readings VALUES
    ('calm, one spike',   '{20, 21, 950, 19, 20, 22}'),
    ('calm, one dropout', '{21, NULL, 20, 20, 19, 21}'),
    ('warm',              '{27, 28, 26, 29, 27, 28}'),
    ('cold',              '{9, 8, 10, 9, 7, 8}');
