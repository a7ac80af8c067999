/* A model's local functions and imported opsets, and what one call of a function binds. */
#pragma once

#include "model/graph.h"

typedef struct DsFunctions DsFunctions;

typedef struct
{
  const Onnx__FunctionProto *proto;
  gsize size; /* in the file */
  GHashTable *opsets;
  GHashTable *defaults;
} DsFunction;

typedef struct DsCall DsCall;
struct DsCall
{
  const DsFunction *function;
  GHashTable *arguments; /* the calling node's attributes, by name */
  const DsCall *outer;   /* the call whose function holds the calling node; NULL outside functions */
  gpointer scope;        /* in which the calling node's names are resolved */
};

DsFunctions *ds_functions_new (const Onnx__ModelProto *model);
void ds_functions_free (DsFunctions *functions);

/* The function that `node` calls, or NULL. */
const DsFunction *ds_functions_find (const DsFunctions *functions, const Onnx__NodeProto *node);

/* The version of `domain` inside `call`, which may be NULL; 0 if it is not imported. */
int ds_functions_get_opset (const DsFunctions *functions, const DsCall *call, const char *domain);

/* "" for each spelling of the default domain. */
const char *ds_domain_normalize (const char *domain);

/* name -> attribute */
GHashTable *ds_attributes_by_name (Onnx__AttributeProto *const *attributes, gsize count);

/* Whether `function` is that of `call` or of a call around it. */
gboolean ds_call_is_inside (const DsCall *call, const DsFunction *function);

/* What a reference inside `call` stands for, or NULL. If a calling node gave it, sets `scope` to its own. */
const Onnx__AttributeProto *ds_call_resolve (const DsCall *call, const char *name, gpointer *scope);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsFunctions, ds_functions_free)
