core_sources += files(
  'call-path.c',
  'call-tree-builder.c',
  'call-tree-pipeline.c',
  'call-tree.c',
  'flame-graph.c',
  'inlining-change.c',
  'outermost.c',
  'search.c',
  'transform.c',
  'view-filters.c',
  'view-options.c',
)
