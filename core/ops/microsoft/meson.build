core_sources += files(
  'attention.c',
  'fused.c',
  'generation.c',
  'image.c',
  'matmul.c',
  'quantization.c',
  'tables.c',
  'transformer.c',
  'utility.c',
)
