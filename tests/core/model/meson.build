test_programs += {
  'model': files('test-bad-files.c', 'test-constants.c', 'test-graph.c', 'test-limits.c', 'test-reading.c'),
}
