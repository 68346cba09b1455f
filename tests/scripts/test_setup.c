// scripts/setup.sh on machines that lack packages, with stand-ins for the compiler, id, apt-get and apt-cache.
#include <stdio.h>
#include <sys/stat.h>

#include "tests/support/program.h"

// Each is a list of words.
typedef struct {
    const char *lacked_headers, *programs;
    const char *offered;     // the packages that apt knows, once its lists are up to date
    const char *conflicting; // those that would remove another
    bool has_lists, is_root;
} Machine;

#define MARIADB "libmariadb-dev mariadb-server-core mariadb-client-core"
#define LIVE_HEADERS "mariadb/mariadb_version.h mysql/mysql.h"

// As the real one, it removes what is in the way unless it is told not to.
static const char apt_get[] = "[ $1 = update ] && : >\"$PATH/lists\" && exit\n"
                              "for word; do case $word in\n"
                              "    --simulate) simulate=1 ;; --no-remove) careful=1 ;; install | -*) ;;\n"
                              "    *) packages=\"$packages $word\"\n"
                              "       case \" $OFFERED \" in *\" $word \"*) ;; *) exit 100 ;; esac\n"
                              "       case \" $CONFLICTING \" in *\" $word \"*) removes=1 ;; esac\n"
                              "esac; done\n"
                              "[ \"$removes\" ] && [ \"$careful\" ] && exit 100\n"
                              "case $packages in *mariadb*) echo 'Inst mariadb-common (1:10.11 Debian [all])' ;; esac\n"
                              "[ \"$simulate\" ] || echo \"${careful:+without removing}:$packages\" >>\"$PATH/log\"";
static const char apt_cache[] =
    "[ -e \"$PATH/lists\" ] && case \" $OFFERED \" in *\" $2 \"*) echo '  Candidate: 1' ;; esac";

static void add_program(const char *folder, const char *name, const char *body) {
    const char *path = scratch_text("%s/%s", folder, name);
    assert_int_equal(rename(scratch_file(name, scratch_text("#!/bin/sh\n%s\n", body)), path), 0);
    assert_int_equal(chmod(path, 0755), 0);
}

typedef struct {
    Outcome outcome;
    const char *installed; // a line for each installation
} Setup;

// The script sees no program but those in one folder.
static Setup set_up(Machine machine, const char *variables, const char *purposes) {
    static const char script[] =
        "for tool in env grep tr; do ln -s \"$(command -v $tool)\" \"$0\"; done\n"
        "for program in pkg-config $1; do ln -s /bin/true \"$0/$program\"; done\n"
        ": >\"$0/log\"; exec env PATH=\"$0\" SBIN_PATH=\"$0\" CC=cc NO_INSTALL=0 OFFERED=\"$2\" CONFLICTING=\"$3\" $4 "
        "scripts/setup.sh $5";
    const char *folder = scratch_folder();
    add_program(folder, "cc",
                scratch_text("read -r line; for h in %s; do [ \"$line\" != \"#include <$h>\" ] || exit 1; done",
                             machine.lacked_headers));
    add_program(folder, "id", machine.is_root ? "echo 0" : "echo 1000");
    add_program(folder, "sudo", "exit 1");
    add_program(folder, "apt-get", apt_get);
    add_program(folder, "apt-cache", apt_cache);
    if (machine.has_lists)
        add_program(folder, "lists", "");
    const Outcome outcome = COMMAND("sh", "-ec", script, folder, machine.programs, machine.offered, machine.conflicting,
                                    variables, purposes);
    return (Setup){outcome, file_in(folder, "log")};
}

static void assert_setup(Setup setup, int status, const char *installed) {
    require(setup.outcome.status == status, "exit %d: %s", setup.outcome.status, setup.outcome.err);
    assert_string_equal(setup.installed, installed);
}

static const char for_tests[] = "build --optional live redis-cli mariadb";

TEST(root_installs_just_what_is_missing) {
    const Setup setup = set_up((Machine){"yaml.h", "", "libyaml-dev", "", .is_root = true}, "", "build");
    assert_setup(setup, 0, "without removing: libyaml-dev\n");
    assert_string_equal(setup.outcome.err, "Missing packages: libyaml-dev\n");
}

TEST(where_it_may_not_install_it_prints_the_command_and_stops) {
    const Setup told_not_to = set_up((Machine){"yaml.h", "", "", "", .is_root = true}, "NO_INSTALL=1", "build"),
                without_sudo = set_up((Machine){"yaml.h", "", "", ""}, "", "build");
    assert_setup(told_not_to, 1, "");
    assert_contains(told_not_to.outcome.err, "&& apt-get install --no-remove --no-install-recommends libyaml-dev");
    assert_setup(without_sudo, 1, "");
    assert_contains(without_sudo.outcome.err,
                    "&& sudo apt-get install --no-remove --no-install-recommends libyaml-dev");
}

TEST(what_only_some_tests_need_does_not_stop_the_others) {
    const Setup setup = set_up((Machine){"", "redis-server redis-cli", MARIADB, ""}, "", for_tests);
    assert_setup(setup, 0, "");
    assert_contains(setup.outcome.err, "--no-install-recommends mariadb-server-core mariadb-client-core\n");
}

// libmariadb-dev conflicts with nothing here, but would give the server MariaDB's settings.
TEST(mysql_stays_as_it_is_and_its_own_library_is_used) {
    for (int has_lists = 0; has_lists < 2; has_lists++) {
        const Machine machine = {"yaml.h " LIVE_HEADERS,
                                 "mysqld redis-server redis-cli",
                                 "libyaml-dev libmysqlclient-dev " MARIADB,
                                 "mariadb-server-core mariadb-client-core",
                                 has_lists,
                                 .is_root = true};
        const Setup setup = set_up(machine, "", for_tests);
        assert_setup(setup, 0, "without removing: libyaml-dev\nwithout removing: libmysqlclient-dev\n");
        assert_contains(setup.outcome.err, "that you have: mariadb-server-core mariadb-client-core\n");
    }
}

TEST(a_conflict_is_not_asked_about_and_stops_only_what_cannot_do_without) {
    const Machine machine = {"mariadb/mariadb_version.h", "redis-server redis-cli", MARIADB, MARIADB, true, true};
    const Setup optional = set_up(machine, "", for_tests), required = set_up(machine, "", "live mariadb");
    assert_setup(optional, 0, "");
    assert_null(strstr(optional.outcome.err, "Missing"));
    assert_setup(required, 1, "");
    assert_contains(required.outcome.err, "Cannot go on without");
}

TEST(ubuntu_22_04_gets_its_own_names_and_no_redis_service) {
    const Machine machine = {
        LIVE_HEADERS, "", "libmariadb-dev redis-server redis-tools mariadb-server-core-10.6 mariadb-client-core-10.6",
        "", .is_root = true};
    assert_setup(set_up(machine, "", for_tests), 0,
                 "without removing: libmariadb-dev redis-tools mariadb-server-core-10.6 mariadb-client-core-10.6\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(root_installs_just_what_is_missing),
        cmocka_unit_test(where_it_may_not_install_it_prints_the_command_and_stops),
        cmocka_unit_test(what_only_some_tests_need_does_not_stop_the_others),
        cmocka_unit_test(mysql_stays_as_it_is_and_its_own_library_is_used),
        cmocka_unit_test(a_conflict_is_not_asked_about_and_stops_only_what_cannot_do_without),
        cmocka_unit_test(ubuntu_22_04_gets_its_own_names_and_no_redis_service),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
