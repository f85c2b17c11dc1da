unit_tests += {
  'record-request': files('record-request.c'),
}
