app_sources += files(
  'callers-panel.c',
  'decisions-panel.c',
  'diagnostics-panel.c',
  'functions-panel.c',
  'inlining-panel.c',
  'inlining-rows.c',
  'inspector.c',
)
