// `live` on the user's own servers: what it refuses, what it leaves, and how it takes their failures.
#include "tests/harness/live/support.h"

#define STACK "keys: {count: 300}\ncache: {ttl: none, timeout: 200ms}\ndatabase: {connections: 2}\n"
#define BRIEF STACK "traffic: {duration: 500ms, rate: 500/s}\n"
#define LONGER STACK "traffic: {duration: 2s, rate: 500/s, updates: 200/s}\n"
#define ENDLESS STACK "traffic: {duration: 10m, rate: 500/s, updates: 200/s}\n"
#define PASSWORD "FILTERBENCH_DATABASE_PASSWORD=p@ss/word"

static void assert_nowhere(const LiveRun *run, const LiveResult *result, const char *secret) {
    assert_int_equal(COMMAND("grep", "-rF", secret, run->out).status, 1);
    assert_null(strstr(result->outcome.out, secret));
    assert_null(strstr(result->outcome.err, secret));
}

// Updates delete entries, and nothing before the traffic deletes ten.
static void await_traffic(const OwnServer *redis) {
    await(
        WORDS("sh", "-c", "redis-cli -s \"$0\" INFO commandstats | grep 'cmdstat_del:calls=[0-9][0-9]'", redis->socket),
        "del");
}

TEST(a_redis_in_use_is_refused_or_else_left_as_it_was) {
    need_live();
    const OwnServer redis = start_redis();
    REDIS(redis, "-n", "5", "SET", "theirs", "1");
    const Outcome refused = process_wait(LIVE_START(BRIEF, "--redis", redis.url).process);
    assert_int_equal(refused.status, 2);
    assert_contains(refused.err, "--allow-shared");
    assert_null(strstr(REDIS(redis, "INFO", "commandstats"), "cmdstat_scan"));

    REDIS(redis, "SET", "filterbench_theirs:1", "1");
    REDIS(redis, "ACL", "SETUSER", "app", "on", ">hunter2", "~*", "+@all");
    const LiveRun run =
        live_start_with("FILTERBENCH_REDIS_PASSWORD=hunter2", BRIEF "events: [{type: flush, at: 200ms}]\n",
                        WORDS("--redis", scratch_text("unix://app@%s", redis.socket), "--allow-shared"));
    const LiveResult result = live_finish(run, 0);
    assert_true(measured(&result, "db_queries") > 20); // nothing but the flush causes any
    assert_nowhere(&run, &result, "hunter2");
    assert_string_equal(REDIS(redis, "KEYS", "*"), "filterbench_theirs:1\n");
    assert_string_equal(REDIS(redis, "-n", "5", "KEYS", "*"), "theirs\n");
    const char *commands = REDIS(redis, "INFO", "commandstats");
    assert_null(strstr(commands, "cmdstat_flush"));
    assert_null(strstr(commands, "cmdstat_config"));
    stop(&redis);
}

TEST(a_redis_that_fills_up_or_dies_is_counted_and_reported) {
    need_live();
    const OwnServer full = start_redis(), dying = start_redis();
    const LiveRun filling = LIVE_START(LONGER, "--redis", full.url);
    await_traffic(&full);
    REDIS(full, "CONFIG", "SET", "maxmemory", "1");
    const LiveRun losing = LIVE_START(LONGER, "--redis", dying.url);
    await_traffic(&dying);
    stop(&dying);
    const LiveResult filled = live_finish(filling, 0), lost = live_finish(losing, 3);
    assert_contains(note_of(&filled), "OOM");
    assert_string_equal(REDIS(full, "DBSIZE"), "0\n");
    assert_contains(note_of(&lost), "the connection to Redis was lost");
    assert_contains(lost.outcome.err, "may be left in Redis");
    assert_near(measured(&lost, "failed"), 0, 0);
    stop(&full);
}

static void end_a_run_by(int signal, const OwnServer *mariadb) {
    const OwnServer redis = start_redis();
    const LiveRun run = live_start_with(PASSWORD, ENDLESS, WORDS("--redis", redis.url, "--database", mariadb->url));
    await_traffic(&redis);
    assert_contains(SQL(*mariadb, "SHOW TABLES FROM shop"), "filterbench_");
    kill(run.process.id, signal);
    assert_int_equal(process_wait(run.process).status, 128 + signal);
    if (signal == SIGKILL)
        await(SQL_WORDS(*mariadb, "SELECT 'first:'; SHOW TABLES FROM shop"), "first:\norders");
    assert_string_equal(SQL(*mariadb, "SHOW TABLES FROM shop"), "orders\n");
    assert_string_equal(REDIS(redis, "DBSIZE"), "0\n");
    assert_empty(run.temporary);
    stop(&redis);
}

TEST(a_database_keeps_its_tables_however_the_run_ends) {
    need_live();
    const OwnServer mariadb = start_mariadb(NULL);
    const Outcome denied =
        process_wait(live_start_with("MYSQL_PWD=p@ss/word", BRIEF, WORDS("--database", mariadb.url)).process);
    assert_int_equal(denied.status, 3);
    assert_contains(denied.err, "FILTERBENCH_DATABASE_PASSWORD");

    const char *keys = scratch_file("keys.txt", "O'Brien\na\"b\nback\\slash\n100%s\ntwo words\nabc\nABC\n学生\n");
    const char *yaml = scratch_text("keys: {file: %s}\ntraffic: {duration: 1500ms, rate: 500/s, zipf: 0}\n"
                                    "cache: {warm: cold, stampede: lock, timeout: 10s}\ndatabase: {connections: 2}\n",
                                    keys);
    const LiveRun run = live_start_with(PASSWORD, yaml, WORDS("--database", mariadb.url));
    const LiveResult result = live_finish(run, 0);
    assert_near(measured(&result, "db_queries"), 8, 0);
    assert_near(measured(&result, "stale_reads") + measured(&result, "failed"), 0, 0);
    assert_nowhere(&run, &result, "p@ss");
    assert_string_equal(SQL(mariadb, "SHOW TABLES FROM shop"), "orders\n");

    const OwnServer redis = start_redis();
    const LiveRun cut = live_start_with(PASSWORD, LONGER, WORDS("--redis", redis.url, "--database", mariadb.url));
    await_traffic(&redis);
    SQL(mariadb, "KILL USER app");
    const LiveResult resumed = live_finish(cut, 0);
    assert_contains(note_of(&resumed), "queries failed");
    assert_between(measured(&resumed, "failed") + measured(&resumed, "failed_writes"), 1, 4);
    stop(&redis);

    end_a_run_by(SIGINT, &mariadb);
    end_a_run_by(SIGKILL, &mariadb);
    stop(&mariadb);
}

// Preloaded, this gives any version of MariaDB's library the default that it has from 3.4.
static const char demand_tls[] =
    "#include <dlfcn.h>\n#include <mysql.h>\n"
    "MYSQL *mysql_init(MYSQL *given) {\n"
    "    MYSQL *(*real)(MYSQL *) = dlsym(RTLD_NEXT, \"mysql_init\"), *handle = real(given);\n"
    "    mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &(my_bool){1});\n"
    "    return handle;\n}\n";

TEST(only_the_private_database_goes_without_the_tls_that_the_library_demands) {
    need_live();
    need(COMMAND("pkg-config", "libmariadb").status == 0, "MariaDB Connector/C");
    const OwnServer mariadb = start_mariadb("--skip-ssl");
    const char *library = scratch_text("%s/demand.so", scratch_folder());
    output_of(WORDS("sh", "-c",
                    "cc -D_GNU_SOURCE -shared -fPIC $(pkg-config --cflags libmariadb) -o \"$0\" \"$1\" -ldl", library,
                    scratch_file("demand.c", demand_tls)));
    assert_int_equal(setenv("ASAN_OPTIONS", "verify_asan_link_order=0", false), 0);
    const char *preload = scratch_text("LD_PRELOAD=%s", library),
               *url = scratch_text("mysql://app:p%%40ss%%2Fword@/shop?socket=%s", mariadb.socket);
    const LiveResult private = live_finish(live_start_with(preload, BRIEF, WORDS("--database", "mariadb")), 0);
    assert_contains(private.outcome.out, "MariaDB 1");
    const Outcome own = process_wait(live_start_with(preload, BRIEF, WORDS("--database", url)).process);
    assert_int_equal(own.status, 3);
    assert_contains(own.err, "The client library demands TLS");
    stop(&mariadb);
}

TEST(a_password_that_redis_quotes_back_stays_out_of_the_results) {
    need_live();
    OwnServer redis = start_redis();
    REDIS(redis, "ACL", "SETUSER", "app", "on", ">hunter2", "~*", "+@all");
    const LiveRun run = LIVE_START(STACK "traffic: {duration: 3s, rate: 500/s, updates: 200/s}\n", "--redis",
                                   scratch_text("unix://app:hunter2@%s", redis.socket));
    await_traffic(&redis);
    stop(&redis);
    redis.process = SERVER(redis_server(), "--port", "0", "--unixsocket", redis.socket, "--save", "", "--dir",
                           scratch_folder(), "--rename-command", "AUTH", "HIDDEN");
    const LiveResult result = live_finish(run, 3);
    assert_contains(note_of(&result), "unknown command");
    assert_nowhere(&run, &result, "hunter2");
    stop(&redis);
}

TEST(an_interrupted_run_names_what_it_could_not_remove) {
    need_live();
    const OwnServer redis = start_redis();
    const LiveRun run = LIVE_START(ENDLESS, "--redis", redis.url);
    await_traffic(&redis);
    stop(&redis);
    kill(run.process.id, SIGINT);
    const Outcome outcome = process_wait(run.process);
    assert_int_equal(outcome.status, 128 + SIGINT);
    assert_contains(outcome.err, "may be left in Redis");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_redis_in_use_is_refused_or_else_left_as_it_was),
        cmocka_unit_test(a_redis_that_fills_up_or_dies_is_counted_and_reported),
        cmocka_unit_test(a_database_keeps_its_tables_however_the_run_ends),
        cmocka_unit_test(only_the_private_database_goes_without_the_tls_that_the_library_demands),
        cmocka_unit_test(a_password_that_redis_quotes_back_stays_out_of_the_results),
        cmocka_unit_test(an_interrupted_run_names_what_it_could_not_remove),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
