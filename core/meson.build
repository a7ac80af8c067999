public_inc = include_directories('include')
core_inc = include_directories('.')

core_sources = files('base/arena.c', 'base/error.c', 'base/nearest.c')
subdir('expr')
subdir('model')
subdir('infer')
subdir('ops')
subdir('edit')

core_lib = static_library('dimscope-core', core_sources,
  include_directories: [config_inc, public_inc, core_inc],
  dependencies: [gio_dep, math_dep, proto_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# What the programs see: the public headers alone.
dimscope_dep = declare_dependency(
  link_with: core_lib,
  include_directories: [config_inc, public_inc],
  dependencies: [gio_dep, math_dep],
)

# What the engine's own tests see.
core_dep = declare_dependency(include_directories: core_inc, dependencies: [dimscope_dep, proto_dep])
