cli_sources = files(
  'decisions.c',
  'diff-report.c',
  'diff.c',
  'edit-options.c',
  'explain.c',
  'explanation.c',
  'extract.c',
  'infer.c',
  'json-text.c',
  'json.c',
  'operator-counts.c',
  'options.c',
  'output.c',
  'report.c',
  'request.c',
  'run-options.c',
  'scripts.c',
  'verify-report.c',
  'verify.c',
)

# The Python package gives the same reports.
cli_dep = declare_dependency(
  link_with: static_library('dimscope-commands', cli_sources,
    dependencies: [dimscope_dep, common_dep],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: '.',
  dependencies: [dimscope_dep, common_dep],
)
