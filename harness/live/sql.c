// Makes, loads and drops the run's table.
#include "harness/live/sql.h"

#include <stdio.h>

SqlText sql_statement(const Sql *database, SqlKind kind) {
    static const char *const around_table[SQL_KINDS][2] = {
        [SQL_READ] = {"SELECT version, value FROM", "WHERE id = ?"},
        [SQL_INSERT] = {"INSERT INTO", "VALUES (?, 0, ?)"},
        [SQL_UPDATE] = {"UPDATE", "SET version = version + 1 WHERE id = ?"},
    };
    SqlText sql;
    snprintf(sql.text, sizeof sql.text, "%s %s %s", around_table[kind][0], database->table, around_table[kind][1]);
    return sql;
}

static bool execute_on_table(const Sql *database, Session *session, const char *verb, const char *rest, Error *error) {
    char sql[512];
    snprintf(sql, sizeof sql, "%s %s %s", verb, database->table, rest);
    return database->driver->execute(session, sql, error);
}

static bool insert_batch(const Driver *driver, Session *session, const KeyBatch *keys, Error *error) {
    if (driver->insert_rows != NULL)
        return driver->insert_rows(session, keys, error);
    for (size_t i = 0; i < keys->count; i++)
        if (!driver->query(session, &(SqlQuery){SQL_INSERT, key_at(keys, i)}, error))
            return false;
    return true;
}

bool sql_load(const Sql *database, const KeySource *keys, const atomic_bool *stopping, ShortText *version,
              Error *error) {
    const Driver *driver = database->driver;
    Session *session = driver->connect(database, error);
    KeyReader reader = {0};
    bool ok = session != NULL && execute_on_table(database, session, "CREATE TABLE", driver->table_options, error) &&
              key_reader_open(&reader, keys, error);
    while (ok && !atomic_load(stopping) && key_reader_next(&reader))
        ok = driver->execute(session, "BEGIN", error) && insert_batch(driver, session, &reader.batch, error) &&
             driver->execute(session, "COMMIT", error);
    if (ok)
        *version = driver->version(session);
    key_reader_close(&reader);
    driver->disconnect(session);
    return ok;
}

bool sql_drop(const Sql *database, Error *error) {
    Session *session = database->driver->connect(database, error);
    const bool ok = session != NULL && execute_on_table(database, session, "DROP TABLE IF EXISTS", "", error);
    database->driver->disconnect(session);
    return ok;
}
