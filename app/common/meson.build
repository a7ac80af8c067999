common_dep = declare_dependency(sources: files('language.c'), include_directories: '.')
