/* Matrix products and determinants. */
#include "ops/costs.h"
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* ONNX Runtime does not compare the lengths of two vectors. */
static DsShape
dot_shape (DsRule *rule, DsExpr a, DsExpr b)
{
  if (ds_is (ds_eq (a, b), 0))
    ds_rule_portability (rule, N_ ("the vectors differ in length, which the specification forbids"));
  return DS_SCALAR;
}

static gboolean
is_within (DsShape part, DsShape whole)
{
  for (int axis = -part.rank; axis < 0; axis++)
    if (!ds_is (ds_shape_dim (part, axis), 1)
        && !ds_proves_equal (ds_shape_dim (part, axis), ds_shape_dim (whole, axis)))
      return FALSE;
  return TRUE;
}

/* If the right operand is stored with no rows, ONNX Runtime takes it for one matrix. */
static DsShape
batch_shape (DsRule *rule, DsShape a, DsShape b, DsExpr stored_rows)
{
  if (a.rank < b.rank || is_within (b, a)
      || ds_rule_assume_on (rule, DS_GROUND_SPECIFIED, ds_le (ds_int (1), stored_rows)))
    return ds_rule_broadcast (rule, a, b);

  ds_rule_portability (rule, N_ ("the second input has no rows, so its batch dims are ignored"));
  return a;
}

DsShape
ds_transposed_matmul_shape (DsRule *rule, DsShape a, DsShape b, DsExpr stored_rows)
{
  if (a.rank == 0 || b.rank == 0)
    ds_rule_conflict (rule, _ ("a scalar cannot take part in a matrix product"));
  if (a.rank <= 0 || b.rank <= 0)
    return DS_UNRANKED;
  if (a.rank == 1 && b.rank == 1)
    return dot_shape (rule, a.dims[0], b.dims[0]);

  ds_rule_equal (rule, ds_shape_dim (a, -1), ds_shape_dim (b, b.rank == 1 ? 0 : -2), N_ ("the inner dims"));

  /* A vector has no rows on the left, and no columns on the right. */
  if (b.rank == 1)
    return ds_shape_slice (a, 0, a.rank - 1);
  if (b.rank == 2)
    return ds_shape_with (rule, a, -1, b.dims[1]);

  DsShape b_batch = ds_shape_slice (b, 0, b.rank - 2);
  if (a.rank == 1)
    return ds_rule_concat_shapes (rule, b_batch, DS_SHAPE (ds_shape_dim (b, -1)));

  DsShape batch = batch_shape (rule, ds_shape_slice (a, 0, a.rank - 2), b_batch, stored_rows);
  return ds_rule_concat_shapes (rule, batch, DS_SHAPE (ds_shape_dim (a, -2), ds_shape_dim (b, -1)));
}

DsShape
ds_matmul_shape (DsRule *rule, DsShape a, DsShape b)
{
  return ds_transposed_matmul_shape (rule, a, b, ds_shape_dim (b, -2));
}

static DsShape
product_of_inputs (DsRule *rule, int a, int b)
{
  return ds_matmul_shape (rule, ds_rule_input_shape (rule, a), ds_rule_input_shape (rule, b));
}

static void
infer_matmul (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), product_of_inputs (rule, 0, 1));
}

static void
infer_matmul_integer (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_INT32, product_of_inputs (rule, 0, 1));
}

/* QLinearMatMul: each operand is followed by its scale and zero point, and the output's come last. */
static void
infer_qlinear_matmul (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 7), product_of_inputs (rule, 0, 3));
}

static DsShape
gemm_operand (DsRule *rule, int index, const char *transposed)
{
  DsShape shape = ds_rule_input_shape (rule, index);

  /* ONNX Runtime takes a vector for one row, if it learns the rank only when it runs. */
  if (index == 0 && shape.rank == 1)
    {
      ds_rule_portability (rule, N_ ("the first input is a vector, and the specification asks for a matrix"));
      shape = ds_rule_concat_shapes (rule, DS_SHAPE (ds_int (1)), shape);
    }
  else
    shape = ds_rule_input_ranked (rule, index, 2);

  if (ds_rule_int (rule, transposed, 0) == 0)
    return shape;

  DsShape swapped = ds_shape_with (rule, shape, 0, shape.dims[1]);
  swapped.dims[1] = shape.dims[0];
  return swapped;
}

DsShape
ds_gemm_shape (DsRule *rule, int a, int b, int c)
{
  DsShape left = gemm_operand (rule, a, "transA");
  DsShape right = gemm_operand (rule, b, "transB");
  DsShape out = ds_shape_with (rule, left, 1, right.dims[1]);

  ds_rule_equal (rule, left.dims[1], right.dims[0], N_ ("the inner dims"));
  if (ds_rule_has_input (rule, c))
    ds_rule_broadcast_to (rule, ds_rule_input_shape (rule, c), out);
  return out;
}

void
ds_infer_gemm (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), ds_gemm_shape (rule, 0, 1, 2));
}

/* Det: one number for each square matrix in the last two axes. */
static void
infer_det (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 2, DS_MAX_RANK);

  ds_rule_equal (rule, ds_shape_dim (x, -2), ds_shape_dim (x, -1), N_ ("the matrix's rows and columns"));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), ds_shape_slice (x, 0, x.rank - 2));
}

/* An axis of an operand as the product sees it, after the transpositions of the fused forms. */
static int
transpose_axis (DsStart start)
{
  int axis = start.axis;

  if (ds_start_int (start, start.operand == 0 ? "transBatchA" : "transBatchB") && axis < start.rank - 1)
    axis = axis == 0 ? start.rank - 2 : axis - 1;
  if (ds_start_int (start, start.operand == 0 ? "transA" : "transB") && start.rank > 1
      && axis >= start.rank - 2)
    axis = 2 * start.rank - 3 - axis;
  return axis;
}

/* A third operand is added to the product. */
static DsRoute
route_matmul (DsStart start)
{
  int left = ds_start_rank (start, 0), right = ds_start_rank (start, 1);
  int rank = MAX (left, right) - (left == 1 || right == 1);

  if (left < 1 || right < 1)
    return DS_COMBINED;
  if (start.operand > 1)
    return ds_stretched (start.axis + rank - start.rank);

  int axis = transpose_axis (start);

  if (axis == (start.operand == 0 || start.rank == 1 ? start.rank - 1 : start.rank - 2))
    return DS_COMBINED;
  if (axis < start.rank - 2)
    return ds_stretched (axis + MAX (left, right) - start.rank);
  return ds_kept (start.operand == 0 && right > 1 ? rank - 2 : rank - 1);
}

static DsRoute
route_gemm (DsStart start)
{
  if (start.operand > 1)
    return ds_stretched (start.axis + 2 - start.rank);
  return start.rank == 2 && transpose_axis (start) == start.operand ? ds_kept (start.operand) : DS_COMBINED;
}

static DsRoute
route_det (DsStart start)
{
  return start.axis < start.rank - 2 ? ds_kept (start.axis) : DS_COMBINED;
}

static DsExpr
inner_dim (const DsOperation *operation, int operand)
{
  DsShape shape = ds_operation_shape (operation, operand);

  for (int axis = 0; axis < shape.rank; axis++)
    if (transpose_axis ((DsStart){ operation, operand, axis, shape.rank })
        == MAX (shape.rank - 1 - operand, 0))
      return shape.dims[axis];
  return DS_UNKNOWN;
}

static void
cost_product (const DsOperation *operation, DsCounter *counter)
{
  DsExpr left = inner_dim (operation, 0), right = inner_dim (operation, 1);

  ds_count (counter, ds_operation_result (operation, 0),
            DS_SHAPE (ds_is_int (right) ? right : ds_either (left, right)));
}

static const DsOperator rows[] = {
  { "Det", 11, "F", "X -> Y", infer_det, DS_FAMILY_ARITHMETIC, route_det, 0,
    N_ ("Gives the determinant of each square matrix.") },
  { "Gemm", 1, "TTT", "A B C -> Y", ds_infer_gemm, DS_FAMILY_LAYER, route_gemm, DS_TRAIT_MATRIX_PRODUCT,
    N_ ("Multiplies two matrices and adds a third: a dense layer."), "alpha=1 beta=1 transA=0 transB=0",
    .cost = cost_product },
  { "Gemm", 11, "TT|T" },
  { "MatMul", 1, "TT", "A B -> Y", infer_matmul, DS_FAMILY_LAYER, route_matmul,
    DS_TRAIT_ALIGNS | DS_TRAIT_MATRIX_PRODUCT, N_ ("Multiplies matrices, or batches of them."),
    .cost = cost_product },
  { "MatMulInteger", 10, "TU|TU", "A B a_zero_point b_zero_point -> Y", infer_matmul_integer, DS_FAMILY_LAYER,
    .twin = "MatMul(A B)" },
  { "QLinearMatMul", 10, "TFTUFUFV",
    "a a_scale a_zero_point b b_scale b_zero_point y_scale y_zero_point -> y", infer_qlinear_matmul,
    DS_FAMILY_LAYER, .twin = "MatMul(a b)" },
  { NULL },
};

const DsOperatorTable ds_matmul_rules = { "", rows };
