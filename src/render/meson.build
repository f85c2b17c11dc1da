graphics_sources += files(
  'labeler.c',
  'layout.c',
  'legend.c',
  'painter.c',
  'palette.c',
  'raster.c',
  'tracks.c',
)
