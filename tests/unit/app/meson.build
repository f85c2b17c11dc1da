# These tests link GTK for the busy state, but open no display.
foreach name : ['document', 'job']
  test(
    name,
    executable(
      'test-' + name,
      name + '.c',
      objects: programs[1].extract_objects(document_sources),
      link_with: unit_support,
      include_directories: '..',
      dependencies: [graphics, dependency('gtk4', include_type: 'system')],
    ),
    env: [
      'EMBERGLASS_VALIDATE=1',
      'G_DEBUG=fatal-warnings',
      'GIO_USE_VFS=local',
      'GSETTINGS_BACKEND=memory',
      'GSETTINGS_SCHEMA_DIR=' + meson.project_build_root() / 'data',
    ],
    suite: 'unit',
  )
endforeach
