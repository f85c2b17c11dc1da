#include "app/record/record-settings.h"

#include "app/document/settings.h"

EgRecordRequest eg_record_settings_load_request(void) {
  EgRecordRequest request = {0};
  g_autofree char *name = NULL;
  g_settings_get(eg_get_settings(), "record-command", "(s^ay)", &request.command, &request.directory);
  g_settings_get(eg_get_settings(), "record-process", "(its)", &request.process.pid,
                 &request.process.start_time, &name);
  g_strlcpy(request.process.name, name, sizeof request.process.name);
  request.is_attaching = request.process.pid > 0;
  request.uses_frame_pointers = g_settings_get_boolean(eg_get_settings(), "record-frame-pointers");
  request.frequency = g_settings_get_uint(eg_get_settings(), "record-frequency");
  if (!*request.directory) {
    g_free(request.directory);
    request.directory = g_get_current_dir();
  }
  return request;
}

void eg_record_settings_save_request(const EgRecordRequest *request) {
  const EgProcess *process = request->is_attaching ? &request->process : &(EgProcess){0};
  if (!request->is_attaching)
    g_settings_set(eg_get_settings(), "record-command", "(s^ay)", request->command, request->directory);
  g_settings_set(eg_get_settings(), "record-process", "(its)", process->pid, process->start_time,
                 process->name);
  g_settings_set_boolean(eg_get_settings(), "record-frame-pointers", request->uses_frame_pointers);
  g_settings_set_uint(eg_get_settings(), "record-frequency", request->frequency);
}
