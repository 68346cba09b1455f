// Inserts, updates and deletes, under each of the four patterns.
#pragma once

#include "base/pool.h"
#include "harness/sim/database.h"
#include "harness/sim/rows.h"

typedef struct {
    Query query;
    Deadline delay; // in the write-behind buffer
    RequestKind kind;
    int64_t ttl_ns;  // that a trace gave, or 0
    Version version; // that a buffered write carries to the database
} Write;

typedef struct {
    // Takes a write as it arrives.
    void (*begin)(Sim *sim, Write *write);
    // What a write that went straight to the database then does to the cache.
    void (*committed)(Sim *sim, const Write *write, Version version);
    bool orders_fills;       // the cache does its own loading, and drops a value that a write has overtaken
    bool keeps_late_replies; // a load fills the cache whether or not its caller still waits
} Pattern;

Pattern write_pattern(WritePattern pattern);

void write_arrive(Sim *sim, RequestKey key, RequestKind kind, int64_t ttl_ns);

// For the patterns:

// Sends a write to the database, and acknowledges it when it commits.
void write_directly(Sim *sim, Write *write);
// The version that a write makes of its row, which is the present one if it changes nothing.
Version write_outcome(const Sim *sim, const Write *write);
// Makes `version` the truth about a row. NULL if the run has failed.
Row *write_acknowledge(Sim *sim, RequestKey key, Version version);

void write_behind_init(Sim *sim);
void write_behind(Sim *sim, Write *write);
// The cache has lost every buffered write, or the newest of one row's.
void write_behind_lose(Sim *sim);
void write_behind_undo(Sim *sim, RequestKey key, Version before);
