// scripts/setup.sh on a machine that lacks packages, with stand-ins for the compiler, id and apt-get.
#include <stdio.h>
#include <sys/stat.h>

#include "tests/support/program.h"

typedef struct {
    const char *folder, *log;
} Machine;

static void add_program(const Machine *machine, const char *name, const char *body) {
    const char *path = scratch_text("%s/%s", machine->folder, name);
    assert_int_equal(rename(scratch_file(name, scratch_text("#!/bin/sh\n%s\n", body)), path), 0);
    assert_int_equal(chmod(path, 0755), 0);
}

static Machine machine_lacking_libyaml(int user) {
    Machine machine = {scratch_folder()};
    machine.log = scratch_text("%s/log", machine.folder);
    add_program(&machine, "cc", "! grep -q yaml.h");
    add_program(&machine, "id", scratch_text("echo %d", user));
    add_program(&machine, "apt-get", scratch_text("echo \"$*\" >>%s", machine.log));
    add_program(&machine, "sudo", "exit 1");
    return machine;
}

static Outcome set_up(const Machine *machine, const char *no_install) {
    return COMMAND("env", scratch_text("PATH=%s:/usr/bin:/bin", machine->folder), "CC=cc", no_install,
                   "scripts/setup.sh", "build");
}

TEST(root_installs_just_what_is_missing) {
    const Machine machine = machine_lacking_libyaml(0);
    const Outcome outcome = set_up(&machine, "NO_INSTALL=0");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "Missing packages: libyaml-dev\n");
    assert_contains(file_text(machine.log), "--no-install-recommends libyaml-dev\n");
}

TEST(where_it_may_not_install_it_prints_the_command_and_stops) {
    const Machine root = machine_lacking_libyaml(0), user = machine_lacking_libyaml(1000);
    const Outcome told_not_to = set_up(&root, "NO_INSTALL=1"), without_sudo = set_up(&user, "NO_INSTALL=0");
    assert_int_equal(told_not_to.status, 1);
    assert_contains(told_not_to.err, "&& apt-get install --no-install-recommends libyaml-dev");
    assert_int_equal(without_sudo.status, 1);
    assert_contains(without_sudo.err, "&& sudo apt-get install --no-install-recommends libyaml-dev");
    assert_null(file_text(root.log));
    assert_null(file_text(user.log));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(root_installs_just_what_is_missing),
        cmocka_unit_test(where_it_may_not_install_it_prints_the_command_and_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
