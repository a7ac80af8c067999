protobuf_c_dep = dependency('libprotobuf-c')

# Since protobuf-c 1.5 its compiler may come only as a plugin of protoc.
protoc_plugin = find_program('protoc-gen-c').full_path()
protoc = fs.parent(protoc_plugin) / 'protoc-c'
if not fs.exists(protoc)
  protoc = [find_program('protoc'), '--plugin=protoc-gen-c=' + protoc_plugin]
endif

proto_generated = custom_target('onnx-schema',
  input: 'onnx.proto',
  output: ['onnx.pb-c.c', 'onnx.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)

proto_lib = static_library('dimscope-proto', proto_generated,
  dependencies: protobuf_c_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

proto_dep = declare_dependency(
  sources: proto_generated[1],
  link_with: proto_lib,
  include_directories: include_directories('.'),
  dependencies: protobuf_c_dep,
)
