#include "record/record-request.h"

#include "base/error.h"
#include "support.h"

#include <unistd.h>

static void assert_invalid(const EgRecordRequest *request, const char *expected_text) {
  g_autoptr(GError) error = NULL;
  g_assert_false(eg_record_request_validate(request, &error));
  g_assert_error(error, EG_ERROR, EG_ERROR_USAGE);
  g_assert_nonnull(strstr(error->message, expected_text));
}

static void test_command_arguments(void) {
  EgRecordRequest request = {.command = "./run 'a b' $HOME", .directory = "/", .frequency = 99};
  g_autofree char *command_line = eg_record_request_format_command_line(&request, "out.data");
  g_assert_true(g_str_has_prefix(command_line, "perf record --call-graph dwarf,32768 -F 99 "));
  g_assert_true(g_str_has_suffix(command_line, " -o out.data -- ./run 'a b' '$HOME'"));
}

static void test_attach_arguments(void) {
  EgRecordRequest request = {.command = "ignored",
                             .directory = "/",
                             .is_attaching = true,
                             .process.pid = 42,
                             .uses_frame_pointers = true,
                             .frequency = 99};
  g_autofree char *command_line = eg_record_request_format_command_line(&request, "out.data");
  g_assert_true(g_str_has_prefix(command_line, "perf record --call-graph fp -F 99 "));
  g_assert_true(g_str_has_suffix(command_line, " -o out.data -p 42"));
}

static void test_validate_command(void) {
  g_assert_true(eg_record_request_validate(&(EgRecordRequest){"./sh -c true", "/bin"}, NULL));
  assert_invalid(&(EgRecordRequest){"sh 'unclosed", "/"}, "quotation mark");
  assert_invalid(&(EgRecordRequest){"sh", "/no/such/directory"}, "no longer exists");
  assert_invalid(&(EgRecordRequest){"NAME=value sh", "/"}, "env NAME=value");
  assert_invalid(&(EgRecordRequest){"./no-such-program", "/"}, "no program at");
}

static void test_validate_reused_pid(void) {
  EgRecordRequest request = {.command = "", .directory = "/", .is_attaching = true};
  g_assert_true(eg_process_read(getpid(), &request.process));
  g_assert_cmpint(request.process.group_id, ==, getpgrp());
  g_assert_true(eg_record_request_validate(&request, NULL));
  request.process.start_time--;
  assert_invalid(&request, "has ended");
}

void add_tests(void) {
  g_test_add_func("/record-request/command-arguments", test_command_arguments);
  g_test_add_func("/record-request/attach-arguments", test_attach_arguments);
  g_test_add_func("/record-request/validate-command", test_validate_command);
  g_test_add_func("/record-request/validate-reused-pid", test_validate_reused_pid);
}
