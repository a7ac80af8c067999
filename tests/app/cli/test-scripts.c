/* The flags of ONNX Runtime's two scripts. */
#include "shell.h"

#define WEIGHTY_MODEL                                                                                        \
  "input x: float[N,64]; const w: float[64,64]; const b: float[64]; y = Add(MatMul(x, w), b);"

TEST (symbolic_shape_infer)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0,
       "dimscope-cli --auto_merge --input m.onnx --output=out.onnx --int_max 2147483647 "
       "--guess_output_rank --verbose 0");
  g_assert_cmpstr (shell->out, ==, "");
  expect_declared (shell, "out.onnx", "a", "float[N,3,H]");
  run (shell, 0, "dimscope-cli --input=m.onnx --verbose 3");
  expect_text (shell->out, "float[N, 3*H]");
}

TEST (guesses_make_no_false_claim)
{
  g_autoptr (Shell) shell = shell_new ("y = Add(float[A], float[B]);");

  run (shell, 0, "dimscope-cli --input m.onnx --output merged.onnx --auto_merge --guess_output_rank");
  run (shell, 0, "dimscope-cli infer m.onnx -o plain.onnx && cmp plain.onnx merged.onnx");
}

TEST (incomplete_inference_exits_1_with_the_cause)
{
  g_autoptr (Shell) shell = shell_new (CUSTOM_MODEL);

  run_refused (shell, 1, "dimscope-cli --input m.onnx --output out.onnx --guess_output_rank",
               "com.acme::Mine");
  run (shell, 0, "test ! -e out.onnx");
}

TEST (external_data)
{
  g_autoptr (Shell) shell = shell_new (WEIGHTY_MODEL);

  run (shell, 0,
       "mkdir each; dimscope-cli --input m.onnx --output each/o.onnx --save_as_external_data "
       "--external_data_size_threshold 0; test $(ls each | wc -l) = 3");
  run (shell, 0,
       "dimscope-cli --input m.onnx --output a.onnx --save_as_external_data --all_tensors_to_one_file "
       "--external_data_location weights.bin && test $(wc -c <weights.bin) = 16384");
  run (shell, 0,
       "dimscope-cli --input m.onnx --output b.onnx --save_as_external_data --all_tensors_to_one_file "
       "--external_data_location ./ && test -s b.onnx.data");
  run_refused (shell, 2, "dimscope-cli --input m.onnx --external_data_size_threshold -1", "negative");
}

TEST (pins_symbols)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli --dim_param N --dim_value 1 --dim_param H --dim_value 4 m.onnx out.onnx");
  expect_declared (shell, "out.onnx", "y", "float[1,12]");
  run (shell, 0, "dimscope-cli m.onnx out.onnx --dim_value 2 --dim_param H");
  expect_declared (shell, "out.onnx", "y", "float[N,6]");
}

TEST (shapes_inputs)
{
  g_autoptr (Shell) shell = shell_new ("input \"x:0\": float[?,?]; input m: float[?]; y = Add(\"x:0\", m);");

  run (shell, 0,
       "dimscope-cli --input_name x:0 --input_shape 2,5 --input_name m --input_shape 5 m.onnx o.onnx");
  expect_declared (shell, "o.onnx", "y", "float[2,5]");
}

TEST (bad_pins)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run_refused (shell, 2, "dimscope-cli --dim_param N m.onnx out.onnx", "--dim_value");
  run_refused (shell, 2, "dimscope-cli --input_shape 1,3,4 m.onnx out.onnx", "--input_name");
  run_refused (shell, 2, "dimscope-cli --dim_param N --dim_value one m.onnx out.onnx", "“one”");
  run_refused (shell, 2, "dimscope-cli --dim_param N --dim_value 1 m.onnx", "two paths");
}

TEST (pins_the_dims_that_a_placeholder_marks)
{
  g_autoptr (Shell) shell =
      shell_new ("input x: float[\"?\",3,?]; input m: float[\"?\",\"None\"]; y = Relu(x); z = Relu(m);");

  run (shell, 0, "dimscope-cli --dim_param '?' --dim_value 2 --dim_param None --dim_value 5 m.onnx o.onnx");
  expect_declared (shell, "o.onnx", "z", "float[2,5]");
  expect_declared (shell, "o.onnx", "y", "float[2,3,x_dim2]");
  run_refused (shell, 2, "dimscope-cli --dim_param '?' --dim_value 2 o.onnx again.onnx", "?");
}

TEST (warns_of_a_fixed_dim_that_is_overwritten)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli --input_name x --input_shape 1,3,4 m.onnx out.onnx");
  g_assert_cmpstr (shell->err, ==, "");
  run (shell, 0, "dimscope-cli --input_name x --input_shape 1,5,4 m.onnx out.onnx");
  expect_text (shell->err, "warning: --input_shape changes axis 1 of “x” from the fixed size 3 to 5");
  expect_declared (shell, "out.onnx", "y", "float[1,20]");
}

TEST (warnings_show_without_a_report)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[N,3]; const w: float[3] = external;"
                                       "a = Add(x, w); declare a: float[N,4]; y = Relu(a);");
  static const char *const commands[] = { "dimscope-cli --input m.onnx --output out.onnx",
                                          "dimscope-cli --dim_param N --dim_value 1 m.onnx out.onnx" };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      run (shell, 0, commands[i]);
      expect_text (shell->err, "declare");
      expect_text (shell->err, "model.data is absent");
    }
}
