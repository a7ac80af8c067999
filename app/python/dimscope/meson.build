# This folder of the build is the package, as the tests import it.
python_files = []
foreach name : [
  '__init__.py',
  '_calls.py',
  '_display.py',
  '_edits.py',
  '_engine.pyi',
  '_sizes.py',
  '_sources.py',
  'analysis.py',
  'compat.py',
  'errors.py',
  'findings.py',
  'py.typed',
  'reports.py',
]
  python_files += files(name)
  python_package += fs.copyfile(name)
endforeach

python_engine = shared_module('_engine', engine_sources,
  c_args: '-DPy_LIMITED_API=0x03090000',
  dependencies: [cli_dep, python_dep.partial_dependency(compile_args: true, includes: true)],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,--exclude-libs,ALL',
  name_prefix: '',
  name_suffix: 'abi3.so',
)
python_package += python_engine
