core_sources += files(
  'cfi.c',
  'debug-image.c',
  'debug-info.c',
  'dwarf-names.c',
  'dwarf-reader.c',
  'dwarf-unit.c',
  'resolved-address.c',
)
