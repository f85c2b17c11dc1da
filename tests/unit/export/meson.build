unit_tests += {
  'exporter': files('exporter.c'),
}
