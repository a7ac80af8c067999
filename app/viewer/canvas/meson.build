canvas_libraries = [layout_dep, math_dep, dependency('libadwaita-1', version: '>= 1.2')]

canvas_lib = static_library('dimscope-canvas',
  'building.c',
  'camera.c',
  'canvas.c',
  'image.c',
  'keys.c',
  'locate.c',
  'minimap.c',
  'picture/hit.c',
  'picture/paint-boxes.c',
  'picture/paint-edges.c',
  'picture/paint-outline.c',
  'picture/paint.c',
  'picture/palette.c',
  'picture/picture.c',
  'picture/typesetter.c',
  'place.c',
  'pointer.c',
  'rails.c',
  'structure.c',
  'swatch.c',
  'target.c',
  dependencies: canvas_libraries,
)

canvas_dep = declare_dependency(link_with: canvas_lib, include_directories: '..', dependencies: canvas_libraries)
