core_sources += files(
  'call-site-info.c',
  'module-table.c',
  'tail-callers.c',
)
