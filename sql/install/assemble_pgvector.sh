#!/bin/sh
# Prints the install script of similarity_pgvector.
set -eu
cd "$(dirname "$0")"

sed 's/EXTENSION similarity/&_pgvector/' header.sql
cat pgvector_version.sql
for type in vector halfvec; do
    sed "s/@type@/$type/g; s/@query@/$type/g" pgvector.sql search_nearest.sql classify.sql
done
