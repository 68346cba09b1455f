// The truth about each row: the version that writers have been told is there, and the one that the database holds.
// They differ only under write-behind.
#pragma once

#include "harness/sim/entry.h"

// Versions are stored XORed with the row's first one, so that a row that was never written is all zero.
typedef struct {
    Version acknowledged, committed;
    Version sent;      // the newest on its way to the database, or in it
    uint32_t buffered; // acknowledged writes that only the cache has
} Row;

typedef struct {
    uint64_t initial; // the keys under this exist at time 0
    uint64_t count;   // rows that exist now
    bool written;
    Sparse records;
} Rows;

static inline Version rows_first_version(const Rows *rows, RequestKey key) { return key >= rows->initial; }

static inline Version rows_acknowledged(const Rows *rows, RequestKey key) {
    const Row *row = rows->written ? sparse_find(&rows->records, key) : NULL;
    return (row != NULL ? row->acknowledged : 0) ^ rows_first_version(rows, key);
}

static inline Version rows_committed(const Rows *rows, RequestKey key) {
    const Row *row = rows->written ? sparse_find(&rows->records, key) : NULL;
    return (row != NULL ? row->committed : 0) ^ rows_first_version(rows, key);
}
