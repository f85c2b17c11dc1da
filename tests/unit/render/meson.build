unit_tests += {
  'layout': files('layout.c'),
}
