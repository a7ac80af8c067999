test_programs += {
  'export': files('exporting.c', 'test-contents.c', 'test-external.c', 'test-extract.c', 'test-hazards.c', 'test-writing.c'),
}
