proto_dep = dependency('libprotobuf-c')
