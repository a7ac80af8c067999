#include "check.h"

#define BRANCHES(then, otherwise)                                                                            \
  "If<then_branch=graph { a = " then "; output a; }, else_branch=graph { b = " otherwise "; output b; }>"
#define N_IS(number) "(Equal(Gather(Shape(x), 0), " #number "))"

TEST (constant_condition_takes_one_branch)
{
  check ("input x: float[N,3]; y = " BRANCHES ("Transpose(x)", "Relu(x)") "(true);", "float[3,N]");
  check ("input x: float[N,3]; y = " BRANCHES ("Transpose(x)", "Relu(x)") "(false);", "float[N,3]");
}

TEST (data_condition_keeps_what_the_branches_share)
{
  check ("input x: float[N,3]; y = " BRANCHES ("Concat<axis=1>(x, x)", "Relu(x)") "(bool[]);", "float[N,?]");
  check ("input x: float[N,3]; y = " BRANCHES ("Unsqueeze(x, {0})", "Relu(x)") "(bool[]);", "float");
}

TEST (condition_on_dims_gives_a_formula)
{
  check ("input x: float[N,3]; y = " BRANCHES ("Concat<axis=1>(x, x)", "Relu(x)") N_IS (4) ";",
         "float[N, 6 if N == 4 else 3]");
}

TEST (branch_runs_under_its_condition)
{
  const char *model = "input x: float[N,3]; y = " BRANCHES ("Reshape(x, {4,3})", "Relu(x)") N_IS (4) ";";

  check (model, "float[N,3]");
  check_requires (model, "");
}

TEST (rank_that_depends_on_dims_is_recovered_later)
{
  check ("input x: float[N,3]; y = " BRANCHES ("Squeeze(x, {0})", "Relu(x)")
             N_IS (1) "; z = Reshape(y, {-1});",
         "float[3*N]");
}

TEST (branch_that_cannot_run_becomes_a_requirement)
{
  check_requires ("input x: float[N,3]; y = " BRANCHES ("MatMul(x, float[5,2]{0,0,0,0,0,0,0,0,0,0})",
                                                        "Relu(x)") N_IS (4) ";",
                  "N != 4");
}

TEST (needs_of_a_branch_stay_inside_it)
{
  const char *model =
      "input x: float[N,3]; y = " BRANCHES ("Reshape(x, {4,3})", "Relu(x)") "(bool[]); z = Relu(x);";

  check (model, "float[N,3]");
  check_requires (model, "");
}

TEST (two_failing_branches_are_a_conflict)
{
  check_conflict ("input x: float[2,3]; y = " BRANCHES ("MatMul(x, x)", "Reshape(x, {5})") "(bool[]);",
                  "cannot run");
}
