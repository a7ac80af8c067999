# The helper is part of the library, as a C string, so that there is no file to find.
helper_text = import('fs').read('helper.py').replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?')
configure_file(
  output: 'helper-script.h',
  configuration: {'DS_HELPER_SCRIPT': '"' + helper_text.replace('\n', '\\n') + '"'},
)

core_sources += files(
  'check.c',
  'claims.c',
  'compare.c',
  'couple.c',
  'errors.c',
  'feeds.c',
  'fit.c',
  'job.c',
  'locate.c',
  'meaning.c',
  'observe.c',
  'plans.c',
  'runner.c',
  'runtime.c',
  'sample.c',
  'shape-log.c',
  'sizes.c',
  'stage.c',
  'verdict.c',
  'weights.c',
)
