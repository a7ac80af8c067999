public_inc = include_directories('include')
core_inc = include_directories('.')

core_sources = files('base/arena.c', 'base/error.c', 'base/i18n.c', 'base/nearest.c',
  'base/pages.c', 'base/quote.c')
subdir('expr')
subdir('model')
subdir('infer')
subdir('ops')
subdir('rewrite')
subdir('edit')
subdir('export')
subdir('measure')
subdir('compare/diff')
subdir('compare/run')

core_lib = static_library('dimscope-core', core_sources,
  include_directories: [config_inc, public_inc, core_inc],
  dependencies: [gio_dep, math_dep, proto_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Only what is marked DS_PUBLIC is visible.
shared_lib = shared_library('dimscope',
  link_whole: core_lib,
  dependencies: [gio_dep, math_dep, proto_dep],
  version: '0.1.0',
  install: true,
)
install_subdir('include/dimscope', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  name: 'dimscope',
  description: 'Symbolic shape inference and editing for ONNX models',
  libraries: ['-L${libdir}', '-ldimscope'],
  requires: 'gio-2.0 >= 2.74',
)

# What the programs see: the public headers alone. They link the engine in, and so start sooner.
dimscope_dep = declare_dependency(
  link_with: core_lib,
  include_directories: [config_inc, public_inc],
  dependencies: [gio_dep, math_dep],
)

# What the engine's own tests see.
core_dep = declare_dependency(include_directories: core_inc, dependencies: [dimscope_dep, proto_dep])
