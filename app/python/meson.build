engine_sources = files('engine/bridge.c', 'engine/commands.c', 'engine/models.c', 'engine/reports.c')
python_package = []
subdir('dimscope')

if get_option('wheel')
  folder = python.get_install_dir() / 'dimscope'
  install_data(python_files, install_dir: folder, install_tag: 'wheel')
  install_data('_dimscope_cli.py', install_dir: python.get_install_dir(), install_tag: 'wheel')

  bundler = [python, files('bundle.py')]
  libraries = [
    gio_dep.get_variable('libdir') / 'libgio-2.0.so',
    protobuf_c_dep.get_variable('libdir') / 'libprotobuf-c.so',
  ]
  copies = run_command(bundler, libraries, check: true).stdout().split()
  custom_target('bundle',
    input: [python_engine, dimscope_cli],
    output: ['_engine.abi3.so', 'dimscope-cli'] + copies,
    command: [bundler, libraries, '--into', '@OUTDIR@', '--programs', '@INPUT@'],
    install: true,
    install_dir: folder,
    install_tag: 'wheel',
  )
endif
