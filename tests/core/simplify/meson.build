test_programs += {
  'simplify': files(
    'simplifying.c',
    'test-constants.c',
    'test-control.c',
    'test-redundant.c',
    'test-shape-values.c',
  ),
}
