core_sources += files(
  'address-space.c',
  'events.c',
  'header.c',
  'machine.c',
  'off-cpu.c',
  'ordered-events.c',
  'reader.c',
  'sample-processor.c',
  'sample.c',
  'stack-walker.c',
  'stream.c',
)
