project('dimscope', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.dimscope.Dimscope'
cc = meson.get_compiler('c')
i18n = import('i18n')

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('LIBEXECDIR', get_option('prefix') / get_option('libexecdir'))
config.set_quoted('PKGDATADIR', get_option('prefix') / get_option('datadir') / meson.project_name())
configure_file(output: 'config.h', configuration: config)
config_inc = include_directories('.')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks rarely use every argument, and tables leave their last fields at zero.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

# Before 15, clang takes a g_autoptr that is only cleaned up for an unused variable.
if cc.get_id() == 'clang' and cc.version().version_compare('< 15')
  add_project_arguments('-Wno-unused-variable', language: 'c')
endif

# The wheel's libraries lie beside its programs. Unlike a RUNPATH, an RPATH also serves those libraries.
if get_option('wheel')
  add_project_link_arguments('-Wl,--disable-new-dtags,-rpath,$ORIGIN', language: 'c')
endif

fs = import('fs')
gio_dep = dependency('gio-2.0', version: '>= 2.74')
math_dep = cc.find_library('m')

subdir('proto')
subdir('core')
subdir('data')
subdir('app')
subdir('po')

# All that build-aux/run needs.
alias_target('programs', programs + translations)

if get_option('tests')
  subdir('tests')
endif
