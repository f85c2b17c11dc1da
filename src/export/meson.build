graphics_sources += files(
  'cairo.c',
  'collapsed.c',
  'csv.c',
  'exporter.c',
  'image.c',
  'pprof.c',
  'svg.c',
)
