core_sources += files(
  'category-text.c',
  'cause-text.c',
  'change-text.c',
  'decision-text.c',
  'diagnostic-text.c',
  'inlining-text.c',
  'node-description.c',
  'node-status-text.c',
  'remark-text.c',
  'view-text.c',
  'weight-text.c',
)
