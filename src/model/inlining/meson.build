core_sources += files(
  'call-index.c',
  'call-sites.c',
  'decisions.c',
  'hot-calls.c',
  'inlining-nodes.c',
  'inlining.c',
)
