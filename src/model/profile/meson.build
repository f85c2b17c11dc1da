core_sources += files(
  'builder-code.c',
  'builder-import.c',
  'builder-samples.c',
  'builder.c',
  'call-counts.c',
  'frame-ranks.c',
  'library-code.c',
  'names.c',
  'profile.c',
  'validator.c',
  'weights.c',
)
