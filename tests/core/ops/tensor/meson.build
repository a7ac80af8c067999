test_programs += {'tensor': files(
  'test-binary.c',
  'test-concat.c',
  'test-generate.c',
  'test-grow.c',
  'test-index.c',
  'test-reduce.c',
  'test-reshape.c',
  'test-select.c',
  'test-sequence.c',
  'test-slice.c',
  'test-unary.c',
)}
