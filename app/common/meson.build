common_dep = declare_dependency(
  link_with: static_library('common', 'language.c', 'series.c', dependencies: dimscope_dep, gnu_symbol_visibility: 'hidden', pic: true),
  include_directories: '.',
)
