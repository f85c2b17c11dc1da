app_sources += files(
  'record-dialog.c',
  'record-form.c',
  'record-picker.c',
  'record-settings.c',
)
