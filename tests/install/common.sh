# What the tests of an installed copy share. They report in TAP.
# shellcheck shell=bash

source_dir=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../..
scratch=$(mktemp -d)
count=0
status=0

# expect FUNCTION: the function's name says what should be true.
expect() {
  if "$1" >&2; then
    echo "ok $((++count)) ${1//_/ }"
  else
    echo "not ok $((++count)) ${1//_/ }"
    status=1
  fi
}

finish() {
  echo "1..$count"
  exit "$status"
}

# From here on the tests use only what is installed, and copies in the scratch folder.
cp "$source_dir"/tests/corpus/models/bert.onnx "$source_dir"/docs/examples/shapes.c "$scratch"
source_dir=$(realpath "$source_dir")
cd "$scratch" || exit

the_command_line_writes_a_static_model() {
  dimscope-cli infer bert.onnx --set batch=1 --set seq=128 --fold -o static.onnx &&
    dimscope-cli infer static.onnx --require static
}

the_command_line_does_not_link_gtk() {
  ldd "$(command -v dimscope-cli)" >libraries && ! grep -E 'gtk|cgraph|gvc' libraries
}

the_example_builds_and_runs() {
  # shellcheck disable=SC2046
  cc -Wall -Wextra -Werror shapes.c -o shapes $(pkg-config --cflags --libs dimscope) &&
    ./shapes bert.onnx seq=128 >shapes.txt && grep -F '[batch, 128, ' shapes.txt
}
