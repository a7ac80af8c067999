/* What each kind of edit but --dynamic does to an analysis. */
#include "editing.h"

#define PAIR "input a: float[N,K]; input b: float[N,4]; y = Relu(a); z = Relu(b); output y; output z;"
#define COUNTED "input x: float[N]; found = NonZero(x); y = Transpose(found);"

TEST (set_pins_and_renames_everywhere)
{
  check_edited (PAIR, "--set N=2", "float[2,K]; float[2,4]");
  check_edited (PAIR, "--set N=0", "float[0,K]; float[0,4]");
  check_edited (PAIR, "--set N=batch", "float[batch,K]; float[batch,4]");
  check_edited (PAIR, "--set K=N", "float[N,N]; float[N,4]");
}

TEST (later_edits_build_on_earlier_ones)
{
  check_edited (PAIR, "--set N=batch --set batch=2", "float[2,K]; float[2,4]");
  check_edited (PAIR, "--set N=2 --set N=3", "float[3,K]; float[3,4]");
  check_edited (PAIR, "--set N=2 --set N=batch", "float[batch,K]; float[batch,4]");
  check_edited (PAIR, "--set N=batch --set batch=N", "float[N,K]; float[N,4]");
  check_edited (PAIR, "--shape a:2x3 --set N=5", "float[5,3]; float[5,4]");
}

TEST (set_reaches_names_that_inference_made_up)
{
  check_edited ("input x: float[?,3]; y = Relu(x);", "--set x_dim0=2", "float[2,3]");
}

TEST (set_takes_no_formula) { check_bad_edit (PAIR, "--set 'K=N + 1'", "--assume"); }

TEST (shape_pins_the_symbols_of_its_axes)
{
  check_edited (PAIR, "--shape a:2x3", "float[2,3]; float[2,4]");
  check_edited (PAIR, "--shape a:2x3,b:5x4", "float[2,3]; float[5,4]");
  check_edited (PAIR, "--shape a:?x3", "float[N,3]; float[N,4]");
  check_edited (PAIR, "--shape a:KxN", "float[K,N]; float[N,4]");
}

TEST (shape_gives_a_rank_and_never_changes_one)
{
  check_edited ("input x: float; y = Flatten(x);", "--shape x:Nx2x3", "float[N,6]");
  check_bad_edit (PAIR, "--shape a:2", "has rank 2");
  check_bad_edit (PAIR, "--shape a:1xmax_len", "bracket form");
  check_bad_edit (PAIR, "--shape 1x2", "several inputs");
}

TEST (value_steers_shapes)
{
  const char *fill = "input size: int64[2]; y = ConstantOfShape(size);";

  check_edited (fill, "--value size=[3,5]", "float[3,5]");
  check_edited (fill, "--value size=3,5", "float[3,5]");
  check_edited ("input size: int64[n]; y = ConstantOfShape(size);", "--value size=[3,5,7]", "float[3,5,7]");
  check_edited ("input on: bool[1]; y = Not(on);", "--value on=True", "bool[1] = [0]");
  check_bad_edit (fill, "--value size=[3]", "does not fit");
  check_bad_edit (fill, "--value size=[3,0.5]", "whole number");
  check_bad_edit ("input v: uint8[]; y = Abs(v);", "--value v=256", "from 0 to 255");
}

TEST (a_default_is_a_constant_only_when_frozen)
{
  const char *model = "input x: float[N,12]; input t: int64[2] = {-1,6}; y = Reshape(x, t);";

  check (model, "float[?,?]");
  check_edited (model, "--freeze-defaults", "float[2*N,6]");
  check_edited (model, "--value t=[-1,4] --freeze-defaults", "float[3*N,4]");
}

TEST (a_name_flows_downstream)
{
  static const char *const edits[] = { "--name found:1=count", "--name found:-1=count",
                                       "--name found:1=n --set n=count" };

  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (DsAnalysis) analysis = analyze (COUNTED, edits[i]);
      const DsTensor *y = ds_model_find_tensor (ds_analysis_get_model (analysis), "y", NULL);

      g_assert_cmpstr (ds_analysis_get_dim (analysis, y, 0, NULL), ==, "count");
    }
  check_edited (COUNTED, "--name found:1=count --set count=7", "int64[7,1]");
  check_bad_edit (COUNTED, "--name found:2=count", "no axis 2");
}

TEST (declare_bridges_an_unknown_operator)
{
  const char *model = "input x: float[N,3]; const w: float[2]; a = com.acme::Mine(x, w); y = Flatten(a);";

  check_edited (model, "--declare a=float16[N,4,5]", "float16[N,20]");
  check_edited (model, "--declare a=float[N,4,5] --set N=2", "float[2,20]");
  check_bad_edit (model, "--declare w=float[3]", "is a constant");
}

TEST (assume_joins_symbols)
{
  check_edited ("input a: float[P]; input b: float[T]; y = Concat<axis=0>(a, b);", "--assume 'P + T == 8'",
                "float[8]");
}
