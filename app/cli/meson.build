cli_sources = files(
  'edit-options.c',
  'explain.c',
  'extract.c',
  'infer.c',
  'json-text.c',
  'json.c',
  'main.c',
  'options.c',
  'output.c',
  'report.c',
  'request.c',
  'scripts.c',
)
