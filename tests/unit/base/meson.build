unit_tests += {
  'input': files('input.c'),
  'json': files('json.c'),
}
