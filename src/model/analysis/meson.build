core_sources += files(
  'activity.c',
  'caller-callee.c',
  'categories.c',
  'diagnostics.c',
  'function-table.c',
  'line-weights.c',
  'node-info.c',
  'node-locations.c',
)
