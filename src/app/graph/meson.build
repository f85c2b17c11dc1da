app_sources += files(
  'breadcrumb.c',
  'filter-bar.c',
  'flame-graph-camera.c',
  'flame-graph-input.c',
  'flame-graph-view.c',
  'search-bar.c',
  'timeline.c',
)
