test_programs += {'microsoft': files(
  'test-attention.c',
  'test-image.c',
  'test-matmul.c',
  'test-quantization.c',
  'test-transformer.c',
  'test-utility.c',
)}
