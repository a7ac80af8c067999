layout_lib = static_library('dimscope-layout',
  'arranger.c',
  'band.c',
  'boxes.c',
  'captions.c',
  'groups.c',
  'label.c',
  'metrics.c',
  'operands.c',
  'outline.c',
  'period.c',
  'place.c',
  'ranking.c',
  'ranks.c',
  'scene.c',
  'view.c',
  dependencies: dimscope_dep,
)

layout_dep = declare_dependency(
  link_with: layout_lib,
  include_directories: include_directories('..'),
  dependencies: dimscope_dep,
)
