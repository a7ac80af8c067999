/* What inference works out once for each model, and reuses after every edit. */
#pragma once

#include "infer/rule.h"

typedef struct
{
  const DsValue *value; /* NULL unless the tensor has an initializer or is a Constant node's tensor */
  const Onnx__TensorProto *proto;
  DsReadResult read;
} DsConstant;

typedef struct
{
  DsArena *arena;
  const DsOperator **rules; /* by node */
  DsConstant *constants;    /* by tensor */
  guint n_off_opset;
  const DsNode **off_opset; /* nodes whose opset is newer than the rules, or older than their operator */
} DsPlan;

const DsPlan *ds_plan_get (DsModel *model);

DsConstant ds_constant_read (DsArena *arena, DsDataFiles *files, const Onnx__TensorProto *proto);
DsConstant ds_constant_read_sparse (DsArena *arena, const Onnx__SparseTensorProto *proto);

/* Only numbers are taken from its dims. */
const DsValue *ds_value_from_stated (DsArena *arena, const DsStatedType *type);
