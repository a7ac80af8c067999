test_programs += {'nn': files(
  'test-conv.c',
  'test-foreign.c',
  'test-matmul.c',
  'test-normalization.c',
  'test-pool.c',
  'test-resize.c',
  'test-sequence-models.c',
  'test-signal.c',
  'test-text.c',
  'test-training.c',
  'test-vision.c',
)}
