app_sources += files(
  'disassembly-pane.c',
  'editor.c',
  'instruction-list.c',
  'source-browser.c',
  'source-chips.c',
  'source-details.c',
  'source-gutter.c',
  'source-job.c',
  'source-panel.c',
  'source-settings.c',
  'source-view.c',
)
