subdir('canvas')

schema = meson.project_source_root() / 'data' / app_id + '.gschema.xml'
schema_dir = get_option('datadir') / 'glib-2.0/schemas'
install_data(schema, install_dir: schema_dir)

# For running from the build tree.
compiled_schema = custom_target(
  input: schema,
  output: 'gschemas.compiled',
  command: [
    find_program('glib-compile-schemas'),
    '--strict',
    '--targetdir=@OUTDIR@',
    meson.project_source_root() / 'data',
  ],
  build_by_default: true,
)

viewer_resources = import('gnome').compile_resources('viewer-resources', 'viewer.gresource.xml',
  c_name: 'ds_viewer',
  source_dir: meson.project_source_root() / 'data',
  extra_args: '--manual-register',
)

viewer_args = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]
viewer_deps = [dimscope_dep, common_dep, canvas_dep, dependency('libadwaita-1', version: '>= 1.2')]

viewer_lib = static_library('viewer',
  'application.c',
  'compare/comparison-window.c',
  'compare/comparison.c',
  'dialogs/edit-popover.c',
  'dialogs/export-dialog.c',
  'dialogs/file-chooser.c',
  'dialogs/message.c',
  'dialogs/prompt.c',
  'dialogs/values-window.c',
  'document/change.c',
  'document/document.c',
  'document/examples.c',
  'document/history.c',
  'document/query.c',
  'document/range.c',
  'document/requests.c',
  'document/tile.c',
  'panels/breadcrumb.c',
  'panels/conditions.c',
  'panels/details.c',
  'panels/decision-row.c',
  'panels/edits-panel.c',
  'panels/inspector.c',
  'panels/legend.c',
  'panels/matches.c',
  'panels/node-notes.c',
  'panels/operator-counts.c',
  'panels/panel.c',
  'panels/problem-row.c',
  'panels/problems-panel.c',
  'panels/rows.c',
  'panels/search-panel.c',
  'panels/sizes-panel.c',
  'panels/symbol-row.c',
  'panels/tensor-table.c',
  'panels/values-card.c',
  'panels/welcome-page.c',
  'run/progress.c',
  'run/readings.c',
  'run/run-dialog.c',
  'run/runtime-row.c',
  'screenshot.c',
  'settings.c',
  'widgets/resizer.c',
  'widgets/section.c',
  'widgets/shape-view.c',
  'widgets/text.c',
  'widgets/toast.c',
  'widgets/value-grid.c',
  'window/comparing.c',
  'window/editing.c',
  'window/files.c',
  'window/listing.c',
  'window/focus.c',
  'window/navigation.c',
  'window/running.c',
  'window/view.c',
  'window/window.c',
  viewer_resources,
  c_args: [viewer_args, '-DSCHEMADIR="@0@"'.format(get_option('prefix') / schema_dir)],
  dependencies: viewer_deps,
)

viewer_dep = declare_dependency(
  link_with: viewer_lib,
  compile_args: viewer_args,
  include_directories: '.',
  dependencies: viewer_deps,
)
