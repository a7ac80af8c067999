/* Arithmetic on single elements, as a runtime does it in each element type. */
#pragma once

#include "infer/rule.h"

typedef enum
{
  DS_OP_ADD,
  DS_OP_SUB,
  DS_OP_MUL,
  DS_OP_DIV,
  DS_OP_MOD,  /* with the sign of the divisor */
  DS_OP_FMOD, /* with the sign of the dividend */
  DS_OP_POW,
  DS_OP_MIN,
  DS_OP_MAX,
  DS_OP_BIT_AND,
  DS_OP_BIT_OR,
  DS_OP_BIT_XOR,
  DS_OP_SHIFT_LEFT,
  DS_OP_SHIFT_RIGHT,

  /* From here on, the result is a bool. */
  DS_OP_EQUAL,
  DS_OP_LESS,
  DS_OP_LESS_OR_EQUAL,
  DS_OP_GREATER,
  DS_OP_GREATER_OR_EQUAL,
  DS_OP_AND,
  DS_OP_OR,
  DS_OP_XOR,
} DsScalarOp;

/* `elem` is the type of `a`. DS_UNKNOWN wherever runtimes may differ. */
DsExpr ds_scalar_apply (DsRule *rule, DsScalarOp operation, DsElem elem, DsExpr a, DsExpr b);

/* What an element of type `to` holds once the number `e` is stored in it. */
DsExpr ds_scalar_cast (DsRule *rule, DsExpr e, DsElem to);

DsExpr ds_scalar_sqrt (DsRule *rule, DsElem elem, DsExpr e);
