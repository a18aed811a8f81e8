\echo Use "ALTER EXTENSION similarity UPDATE TO '0.2.0'" to load this file. \quit
