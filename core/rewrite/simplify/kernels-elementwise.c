/* Kernels that compute each element from those at its own place. Reals are computed as doubles, and rounded
 * once; for the four basic operations and the square root, that is what float32 gives. */
#include "rewrite/simplify/kernels.h"

#include <math.h>

typedef enum
{
  ADD,
  SUB,
  MUL,
  DIV,
  MOD,
  POW,
  LEAST,
  MOST,
  AND,
  OR,
  XOR,
  EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  NEG,
  ABS_VALUE,
  SIGN,
  RELU,
  NOT,
  RECIPROCAL,
  SIGMOID,
  IS_NAN,
} Operation;

/* Elements of one input, read as if it were broadcast to the output. */
typedef struct
{
  DsBlock expanded;
  const DsBlock *block;
  gint64 step;
} Operand;

static void
clear_operand (Operand *operand)
{
  ds_block_clear (&operand->expanded);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Operand, clear_operand)

/* Before opset 7, an axis may say where the second operand lies. */
static gboolean
open_operand (const DsKernelCall *call, const DsBlock *block, Operand *operand)
{
  const DsBlock *output = call->output;

  if (block == NULL || (block->count != 1 && ds_node_find_attribute (call->node, "axis") != NULL))
    return FALSE;
  operand->step = block->count != 1;
  operand->block = block->count == 1 || block->count == output->count ? block : &operand->expanded;
  return operand->block == block
         || (ds_block_init (&operand->expanded, block->elem, output->rank, output->dims)
             && ds_block_broadcast (&operand->expanded, block));
}

static gboolean
compare (Operation operation, gboolean is_less, gboolean is_equal, gboolean is_greater)
{
  gboolean results[] = { is_equal, is_less, is_less || is_equal, is_greater, is_greater || is_equal };

  return results[operation - EQUAL];
}

static gboolean
compute_real (Operation operation, double a, double b, DsNumber *result)
{
  double real;

  switch (operation)
    {
    case ADD:
      real = a + b;
      break;
    case SUB:
      real = a - b;
      break;
    case MUL:
      real = a * b;
      break;
    case DIV:
      real = a / b;
      break;
    case MOD:
      real = fmod (a, b);
      break;
    case POW:
      real = pow (a, b);
      break;
    case NEG:
      real = -a;
      break;
    case ABS_VALUE:
      real = fabs (a);
      break;
    case RECIPROCAL:
      real = 1 / a;
      break;
    case SIGMOID:
      real = 1 / (1 + exp (-a));
      break;
    case LEAST:
    case MOST:
    case RELU:
    case SIGN:
      /* Runtimes differ in what these make of NaN. */
      result->real = operation == SIGN ? (a > 0) - (a < 0) : operation == LEAST ? MIN (a, b) : MAX (a, b);
      return !isnan (a) && !isnan (b);
    case IS_NAN:
      result->integer = isnan (a) != 0;
      return TRUE;
    case EQUAL ... GREATER_OR_EQUAL:
      result->integer = compare (operation, a<b, a == b, a> b);
      return TRUE;
    default:
      return FALSE;
    }
  result->real = real;
  return TRUE;
}

static gboolean
divide (Operation operation, gboolean truncates, gint64 a, gint64 b, gint64 *result)
{
  if (b == 0 || (b == -1 && (a == G_MININT64 || a == G_MININT32)))
    return FALSE;
  *result = operation == DIV ? a / b : a % b;
  if (operation == MOD && !truncates && *result != 0 && (*result < 0) != (b < 0))
    *result += b;
  return TRUE;
}

/* Runtimes go by way of a real, which is exact for small results. */
static gboolean
raise_integer (gint64 base, gint64 exponent, gint64 *result)
{
  double power = pow ((double) base, (double) exponent);

  if (exponent < 0 || !(fabs (power) <= G_MAXINT32))
    return FALSE;
  *result = llround (power);
  return TRUE;
}

/* Storing the result wraps it around, as runtimes do. */
static gboolean
compute_integer (Operation operation, gboolean truncates, gint64 a, gint64 b, gint64 *result)
{
  switch (operation)
    {
    case ADD:
      *result = (gint64) ((guint64) a + (guint64) b);
      break;
    case SUB:
      *result = (gint64) ((guint64) a - (guint64) b);
      break;
    case MUL:
      *result = (gint64) ((guint64) a * (guint64) b);
      break;
    case DIV:
    case MOD:
      return divide (operation, truncates, a, b, result);
    case POW:
      return raise_integer (a, b, result);
    case LEAST:
      *result = MIN (a, b);
      break;
    case MOST:
    case RELU:
      *result = MAX (a, b);
      break;
    case AND:
      *result = a & b;
      break;
    case OR:
      *result = a | b;
      break;
    case XOR:
      *result = a ^ b;
      break;
    case NOT:
      *result = !a;
      break;
    case NEG:
    case ABS_VALUE:
      *result = operation == NEG || a < 0 ? (gint64) (0 - (guint64) a) : a;
      break;
    case SIGN:
      *result = (a > 0) - (a < 0);
      break;
    case EQUAL ... GREATER_OR_EQUAL:
      *result = compare (operation, a<b, a == b, a> b);
      break;
    default:
      return FALSE;
    }
  return TRUE;
}

/* `other` is NULL for an operation on one number. `first` may be the output itself. */
static gboolean
combine (const DsKernelCall *call, Operation operation, const DsBlock *first, const DsBlock *other)
{
  g_auto (Operand) a = { 0 };
  g_auto (Operand) b = { 0 };
  gboolean is_real = ds_elem_is_float (first->elem),
           truncates = ds_attribute_int (call->node, "fmod", 0) != 0;

  if (first->elem == DS_ELEM_UINT64 || (is_real && operation == MOD && !truncates)
      || !open_operand (call, first, &a) || (other != NULL && !is_real && ds_elem_is_float (other->elem))
      || (other != NULL && !open_operand (call, other, &b)))
    return FALSE;
  for (gint64 i = 0; i < call->output->count; i++)
    {
      DsNumber x = ds_block_get (a.block, i * a.step), result;

      if (is_real ? !compute_real (operation, x.real,
                                   other != NULL ? ds_block_get_real (b.block, i * b.step) : 0, &result)
                  : !compute_integer (operation, truncates, x.integer,
                                      other != NULL ? ds_block_get (b.block, i * b.step).integer : 0,
                                      &result.integer))
        return FALSE;
      ds_block_set (call->output, i, result);
    }
  return TRUE;
}

static gboolean
run_unary (const DsKernelCall *call)
{
  return combine (call, call->kernel->variant, &call->inputs[0], NULL);
}

static gboolean
run_function (const DsKernelCall *call)
{
  for (gint64 i = 0; i < call->output->count; i++)
    ds_block_set (call->output, i,
                  (DsNumber){ .real = call->kernel->function (ds_block_get_real (&call->inputs[0], i)) });
  return ds_elem_is_float (call->output->elem);
}

/* Sum, Min and Max take any number of inputs. */
static gboolean
run_binary (const DsKernelCall *call)
{
  for (guint i = 1; i < call->node->n_inputs; i++)
    if (ds_kernel_input (call, i) == NULL
        || !combine (call, call->kernel->variant, i == 1 ? &call->inputs[0] : call->output, &call->inputs[i]))
      return FALSE;
  return call->node->n_inputs > 1;
}

static gboolean
run_clip (const DsKernelCall *call)
{
  DsBlock *output = call->output;

  if (!ds_block_broadcast (output, &call->inputs[0]))
    return FALSE;
  for (guint i = 1; i <= 2; i++)
    {
      const Onnx__AttributeProto *attribute = ds_node_find_attribute (call->node, i == 1 ? "min" : "max");
      const DsBlock *bound = ds_kernel_input (call, i);
      g_auto (DsBlock) given = { 0 };

      if (attribute != NULL && ds_elem_is_float (output->elem)
          && ds_block_init (&given, DS_ELEM_FLOAT, 0, NULL))
        {
          ds_block_set (&given, 0, (DsNumber){ .real = attribute->f });
          bound = &given;
        }
      if (bound != NULL && !combine (call, i == 1 ? MOST : LEAST, output, bound))
        return FALSE;
    }

  /* A runtime may take the largest finite number for a bound that is absent. */
  for (gint64 i = 0; i < output->count; i++)
    if (isinf (ds_block_get_real (output, i)))
      return FALSE;
  return TRUE;
}

static gboolean
run_where (const DsKernelCall *call)
{
  g_auto (Operand) condition = { 0 };
  g_auto (Operand) then = { 0 };

  if (!open_operand (call, &call->inputs[0], &condition) || !open_operand (call, &call->inputs[1], &then)
      || !ds_block_broadcast (call->output, &call->inputs[2]))
    return FALSE;
  for (gint64 i = 0; i < call->output->count; i++)
    if (condition.block->raw[i * condition.step] != 0)
      ds_block_copy (call->output, i, then.block, i * then.step, 1);
  return TRUE;
}

/* C leaves it open what becomes of a real that an integer type cannot hold. */
static gboolean
truncate_real (double real, DsElem elem, gint64 *integer)
{
  gboolean is_signed = ds_elem_is_signed (elem);
  double limit = ldexp (1, MIN (ds_elem_bits (elem) - is_signed, 63));

  real = trunc (real);
  if (!(real < limit && real >= (is_signed ? -limit : 0)))
    return FALSE;
  *integer = (gint64) real;
  return TRUE;
}

/* The 16-bit floats are reached by way of float32, and an integer is rounded only once. */
static gboolean
run_cast (const DsKernelCall *call)
{
  const DsBlock *input = &call->inputs[0];
  DsElem to = call->output->elem;
  gboolean is_real = ds_elem_is_float (input->elem);

  for (gint64 i = 0; i < input->count; i++)
    {
      DsNumber number = ds_block_get (input, i);

      if (to == DS_ELEM_BOOL)
        number.integer = is_real ? number.real != 0 : number.integer != 0;
      else if (to == DS_ELEM_DOUBLE)
        number.real = ds_block_get_real (input, i);
      else if (ds_elem_is_float (to))
        number.real = is_real || input->elem == DS_ELEM_UINT64 ? (float) ds_block_get_real (input, i)
                                                               : (float) number.integer;
      else if (is_real && !truncate_real (number.real, to, &number.integer))
        return FALSE;
      ds_block_set (call->output, i, number);
    }
  return TRUE;
}

const DsKernel ds_elementwise_kernels[] = {
  { "Add", run_binary, ADD },
  { "Sum", run_binary, ADD },
  { "Sub", run_binary, SUB },
  { "Mul", run_binary, MUL },
  { "Div", run_binary, DIV },
  { "Mod", run_binary, MOD },
  { "Pow", run_binary, POW },
  { "Min", run_binary, LEAST },
  { "Max", run_binary, MOST },
  { "And", run_binary, AND },
  { "Or", run_binary, OR },
  { "Xor", run_binary, XOR },
  { "BitwiseAnd", run_binary, AND },
  { "BitwiseOr", run_binary, OR },
  { "BitwiseXor", run_binary, XOR },
  { "Equal", run_binary, EQUAL },
  { "Less", run_binary, LESS },
  { "LessOrEqual", run_binary, LESS_OR_EQUAL },
  { "Greater", run_binary, GREATER },
  { "GreaterOrEqual", run_binary, GREATER_OR_EQUAL },
  { "Neg", run_unary, NEG },
  { "Abs", run_unary, ABS_VALUE },
  { "Sign", run_unary, SIGN },
  { "Relu", run_unary, RELU },
  { "Not", run_unary, NOT },
  { "Reciprocal", run_unary, RECIPROCAL },
  { "Sigmoid", run_unary, SIGMOID },
  { "IsNaN", run_unary, IS_NAN },
  { "Sqrt", run_function, .function = sqrt },
  { "Exp", run_function, .function = exp },
  { "Log", run_function, .function = log },
  { "Sin", run_function, .function = sin },
  { "Cos", run_function, .function = cos },
  { "Tan", run_function, .function = tan },
  { "Tanh", run_function, .function = tanh },
  { "Erf", run_function, .function = erf },
  { "Asin", run_function, .function = asin },
  { "Acos", run_function, .function = acos },
  { "Atan", run_function, .function = atan },
  { "Sinh", run_function, .function = sinh },
  { "Cosh", run_function, .function = cosh },
  { "Asinh", run_function, .function = asinh },
  { "Acosh", run_function, .function = acosh },
  { "Atanh", run_function, .function = atanh },
  { "Floor", run_function, .function = floor },
  { "Ceil", run_function, .function = ceil },
  { "Round", run_function, .function = nearbyint },
  { "Clip", run_clip },
  { "Where", run_where },
  { "Cast", run_cast },
  { NULL },
};
