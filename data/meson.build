datadir = get_option('datadir')
completion_dir = datadir / 'bash-completion/completions'
desktop_files = []

install_man('man/dimscope-cli.1')
install_data('completion/dimscope-cli', install_dir: completion_dir)

if not get_option('gui')
  subdir_done()
endif

install_man('man/dimscope.1')
install_data('completion/dimscope', install_dir: completion_dir)
install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

foreach file : [
  ['.desktop.in', '.desktop', 'desktop', 'applications'],
  ['.metainfo.xml.in', '.metainfo.xml', 'xml', 'metainfo'],
  ['.mime.xml.in', '.xml', 'xml', 'mime/packages'],
]
  desktop_files += i18n.merge_file(
    input: app_id + file[0],
    output: app_id + file[1],
    type: file[2],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: datadir / file[3],
  )
endforeach

# Refreshes the desktop's caches. It does nothing under DESTDIR, where the package manager does it.
import('gnome').post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
