app_sources += files(
  'frame-row.c',
  'legend-bar.c',
  'property-row.c',
  'reason-text.c',
  'swatch.c',
  'table-rows.c',
  'table.c',
  'widgets.c',
)
