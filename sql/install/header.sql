\echo Use "CREATE EXTENSION similarity" to load this file. \quit

