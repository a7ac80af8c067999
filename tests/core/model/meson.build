test_programs += {
  'model': files('test-annotations.c', 'test-arrays.c', 'test-bad-files.c',
                 'test-constants.c', 'test-graph.c', 'test-limits.c', 'test-reading.c'),
}
