/* The types to write for the tensors of an analysis. */
#include "export/types.h"

#include "export/hazards.h"
#include "model/build.h"

#define DEFINITION_PREFIX "dimscope.define."

struct DsTypeWriter
{
  const DsAnalysis *analysis;
  DsArena *arena;
  GHashTable *messages;   /* DsStatedType -> TypeProto, since most tensors share their type with others */
  GHashTable *words;      /* the identifiers in the dims of those types */
  GHashTable *texts;      /* the addresses of those dims */
  DsAnalysis *undisputed; /* may be NULL */
  GPtrArray *stand_ins;   /* names that are written in place of a dim, and their definitions, in turn */
  guint n_apart;
};

static guint
hash_type (gconstpointer key)
{
  guint hash = 0;

  for (const DsStatedType *type = key; type != NULL; type = type->element)
    {
      hash = 31 * hash + type->elem;
      for (int axis = 0; axis < type->rank; axis++)
        hash = 31 * hash
               + (type->dims[axis].name != NULL ? g_str_hash (type->dims[axis].name)
                                                : (guint) type->dims[axis].size);
    }
  return hash;
}

static gboolean
equal_types (gconstpointer first, gconstpointer second)
{
  const DsStatedType *a = first;
  const DsStatedType *b = second;

  if (a == NULL || b == NULL)
    return a == b;
  if (a->kind != b->kind || a->elem != b->elem || a->rank != b->rank)
    return FALSE;
  for (int axis = 0; axis < a->rank; axis++)
    if (a->dims[axis].size != b->dims[axis].size
        || (a->dims[axis].name != b->dims[axis].name
            && g_strcmp0 (a->dims[axis].name, b->dims[axis].name) != 0))
      return FALSE;
  return equal_types (a->element, b->element);
}

DsTypeWriter *
ds_type_writer_new (const DsAnalysis *analysis, DsArena *arena)
{
  DsTypeWriter *writer = g_new (DsTypeWriter, 1);

  *writer = (DsTypeWriter){ analysis,
                            arena,
                            g_hash_table_new (hash_type, equal_types),
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new (NULL, NULL),
                            ds_infer_undisputed (analysis),
                            g_ptr_array_new_with_free_func (g_free) };
  return writer;
}

void
ds_type_writer_free (DsTypeWriter *writer)
{
  g_hash_table_unref (writer->messages);
  g_hash_table_unref (writer->words);
  g_hash_table_unref (writer->texts);
  g_clear_pointer (&writer->undisputed, ds_analysis_unref);
  g_ptr_array_unref (writer->stand_ins);
  g_free (writer);
}

static void
note_words (DsTypeWriter *writer, const char *text)
{
  while (*text != '\0')
    {
      gsize length = 0;

      while (g_ascii_isalnum (text[length]) || text[length] == '_')
        length++;
      if (length > 0)
        g_hash_table_add (writer->words, g_strndup (text, length));
      text += MAX (length, 1);
    }
}

static Onnx__TypeProto *
intern (DsTypeWriter *writer, const DsStatedType *type)
{
  Onnx__TypeProto *message = g_hash_table_lookup (writer->messages, type);

  if (message != NULL)
    return message;
  message = ds_build_type (writer->arena, type);
  g_hash_table_insert (writer->messages, (gpointer) ds_stated_type_new (writer->arena, message), message);
  for (; type != NULL; type = type->element)
    for (int axis = 0; axis < type->rank; axis++)
      if (type->dims[axis].name != NULL && g_hash_table_add (writer->texts, (gpointer) type->dims[axis].name))
        note_words (writer, type->dims[axis].name);
  return message;
}

/* Carries over all that `old` says besides the type itself: denotations and unknown fields. */
static Onnx__TypeProto *
build_over (DsArena *arena, const DsStatedType *type, const Onnx__TypeProto *old)
{
  Onnx__TypeProto *new = ds_build_type (arena, type);

  new->base = old->base;
  new->denotation = old->denotation;
  if (type->kind != DS_KIND_TENSOR || old->value_case != new->value_case)
    return new;

  const Onnx__TensorShapeProto *old_shape = old->tensor_type->shape;
  new->tensor_type->base = old->tensor_type->base;
  if (old_shape == NULL || type->rank < 0 || old_shape->n_dim != (gsize) type->rank)
    return new;

  new->tensor_type->shape->base = old_shape->base;
  for (int axis = 0; axis < type->rank; axis++)
    {
      new->tensor_type->shape->dim[axis]->base = old_shape->dim[axis]->base;
      new->tensor_type->shape->dim[axis]->denotation = old_shape->dim[axis]->denotation;
    }
  return new;
}

/* Runtimes refuse a type whose elements have none. */
static gboolean
is_complete (const DsStatedType *type)
{
  if (type == NULL || type->kind == DS_KIND_UNKNOWN)
    return FALSE;
  if (type->kind == DS_KIND_TENSOR || type->kind == DS_KIND_SPARSE)
    return type->elem != DS_ELEM_UNKNOWN;
  return (type->kind != DS_KIND_MAP || type->elem != DS_ELEM_UNKNOWN) && is_complete (type->element);
}

/* The tensor type inside any sequences and optionals, or NULL. */
static Onnx__TypeProto__Tensor *
find_tensor_type (const Onnx__TypeProto *type)
{
  switch (type != NULL ? type->value_case : ONNX__TYPE_PROTO__VALUE__NOT_SET)
    {
    case ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE:
      return type->tensor_type;
    case ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE:
      return find_tensor_type (type->sequence_type->elem_type);
    case ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE:
      return find_tensor_type (type->optional_type->elem_type);
    default:
      return NULL;
    }
}

/* An element type that is newer than Dimscope stays, and gets the new shape. */
static Onnx__TypeProto *
write_with_old_elem (DsTypeWriter *writer, const DsStatedType *type, Onnx__TypeProto *old)
{
  const Onnx__TypeProto__Tensor *stored = find_tensor_type (old);

  if (type == NULL || stored == NULL || stored->elem_type < DS_N_ELEMS
      || !find_tensor_type (intern (writer, type))
      || equal_types (type, ds_stated_type_new (writer->arena, old)))
    return old;

  Onnx__TypeProto *new = build_over (writer->arena, type, old);

  find_tensor_type (new)->has_elem_type = TRUE;
  find_tensor_type (new)->elem_type = stored->elem_type;
  return new;
}

static Onnx__TypeProto *
write_type (DsTypeWriter *writer, const DsStatedType *type, Onnx__TypeProto *old)
{
  if (!is_complete (type))
    return write_with_old_elem (writer, type, old);

  Onnx__TypeProto *shared = intern (writer, type);
  if (old == NULL)
    return shared;
  return equal_types (type, ds_stated_type_new (writer->arena, old)) ? old
                                                                     : build_over (writer->arena, type, old);
}

static DsStatedDim
get_inferred_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  gint64 size;
  const char *text = ds_analysis_get_dim (analysis, tensor, axis, &size);

  /* A size below zero comes from a node that cannot run. */
  gboolean is_name = size < 0 && !g_str_equal (text, "?")
                     && !(text[0] == '-' && text[1 + strspn (text + 1, G_CSET_DIGITS)] == '\0');
  return (DsStatedDim){ MAX (size, -1), is_name ? text : NULL };
}

/* The containers of `value` around a tensor with the shape of `innermost`. */
static DsStatedType
describe_value (DsArena *arena, const DsValue *value, DsStatedType innermost)
{
  DsStatedType type = { value->kind, value->elem, innermost.rank, innermost.dims };

  if (value->container == NULL)
    return type;
  type.rank = -1;
  type.elem = value->kind == DS_KIND_MAP ? value->elem : DS_ELEM_UNKNOWN;
  if (value->container->element != NULL)
    {
      DsStatedType element = describe_value (arena, value->container->element, innermost);

      type.element = ds_arena_copy (arena, &element, sizeof element);
    }
  return type;
}

static gboolean
is_symbol (const DsAnalysis *analysis, const char *name)
{
  guint count;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (g_str_equal (ds_symbol_get_name (symbols[i]), name))
      return TRUE;
  return FALSE;
}

/* A name for `dim` that only its definition ties to it. */
static DsStatedDim
make_stand_in (DsTypeWriter *writer, const char *stem, gint64 number, DsStatedDim dim)
{
  const char *name = ds_arena_printf (writer->arena, "%s__%" G_GINT64_FORMAT, stem, number);

  while (is_symbol (writer->analysis, name))
    name = ds_arena_printf (writer->arena, "_%s", name);
  if (g_hash_table_add (writer->words, g_strdup (name)))
    {
      g_ptr_array_add (writer->stand_ins, g_strdup (name));
      g_ptr_array_add (writer->stand_ins, dim.name != NULL ? g_strdup (dim.name)
                                                           : g_strdup_printf ("%" G_GINT64_FORMAT, dim.size));
    }
  return (DsStatedDim){ -1, name };
}

static DsStatedDim
get_harmless_dim (DsTypeWriter *writer, const DsTensor *tensor, int axis)
{
  DsStatedDim dim = get_inferred_dim (writer->analysis, tensor, axis);

  if (axis == 0 && (dim.size >= 0 || dim.name != NULL) && ds_is_spoiled_in_place (tensor))
    return make_stand_in (writer, "apart", writer->n_apart++, dim);
  if (dim.size >= 0 && ds_size_is_disputed (writer->undisputed, tensor, axis, dim.size))
    return make_stand_in (writer, "fixed", dim.size, dim);
  return dim;
}

/* onnx.checker wants a shape on each of the model's outputs, so one whose rank is open keeps the file's. */
static int
get_fallback_rank (const DsTensor *tensor)
{
  return tensor->is_output && tensor->graph->owner == NULL && tensor->declared != NULL
                 && tensor->declared->rank <= DS_MAX_RANK
             ? tensor->declared->rank
             : -1;
}

static Onnx__TypeProto *
write_inferred (DsTypeWriter *writer, const DsTensor *tensor, gboolean with_dims, Onnx__TypeProto *old)
{
  DsStatedDim dims[DS_MAX_RANK];
  DsStatedType shape = { .rank = ds_analysis_get_rank (writer->analysis, tensor), .dims = dims };

  if (shape.rank < 0 || shape.rank > DS_MAX_RANK
      || ds_rank_is_disputed (writer->undisputed, tensor, shape.rank))
    {
      shape.rank = get_fallback_rank (tensor);
      with_dims = FALSE;
    }
  for (int axis = 0; axis < shape.rank; axis++)
    dims[axis] = with_dims ? get_harmless_dim (writer, tensor, axis) : (DsStatedDim){ -1, NULL };

  DsStatedType type = describe_value (writer->arena, ds_analysis_get_value (writer->analysis, tensor), shape);
  return write_type (writer, &type, old);
}

Onnx__TypeProto *
ds_type_writer_inferred (DsTypeWriter *writer, const DsTensor *tensor, Onnx__TypeProto *old)
{
  return write_inferred (writer, tensor, TRUE, old);
}

Onnx__TypeProto *
ds_type_writer_ranked (DsTypeWriter *writer, const DsTensor *tensor, Onnx__TypeProto *old)
{
  const DsStatedType *stated = ds_stated_type_new (writer->arena, old);
  gboolean lacks_only_rank = stated != NULL && stated->kind == DS_KIND_TENSOR && stated->rank < 0
                             && stated->elem == ds_analysis_get_value (writer->analysis, tensor)->elem;

  return stated == NULL || lacks_only_rank ? write_inferred (writer, tensor, FALSE, old) : old;
}

static DsStatedDim
get_edited_dim (DsTypeWriter *writer, const DsTensor *tensor, DsStatedDim dim, int axis)
{
  const DsPremises *premises = ds_analysis_get_premises (writer->analysis);
  gboolean is_input = tensor->producer == NULL && tensor->graph->owner == NULL
                      && axis < ds_analysis_get_rank (writer->analysis, tensor);
  DsStatedDim inferred = is_input ? get_inferred_dim (writer->analysis, tensor, axis) : dim;

  if (dim.size >= 0)
    return dim;
  if (dim.name == NULL)
    return inferred;

  /* An assumption is kept where a dim can say it, which is by a number or by another input's name. */
  if (is_input && premises->assumptions != NULL && premises->assumptions->len > 0
      && (inferred.name == NULL || strpbrk (inferred.name, "+-*/%(") == NULL))
    return inferred;

  for (const DsStatedDim *set; dim.name != NULL && premises->symbols != NULL
                               && (set = g_hash_table_lookup (premises->symbols, dim.name)) != NULL;)
    dim = *set;
  return dim;
}

static const DsStatedType *
edit_stated_type (DsTypeWriter *writer, const DsTensor *tensor, const DsStatedType *stated)
{
  if (stated == NULL)
    return NULL;

  DsStatedType *type = ds_arena_copy (writer->arena, stated, sizeof *stated);
  DsStatedDim *dims = ds_arena_array (writer->arena, DsStatedDim, MAX (type->rank, 0));

  for (int axis = 0; axis < type->rank; axis++)
    dims[axis] = get_edited_dim (writer, tensor, stated->dims[axis], axis);
  type->dims = dims;
  type->element = edit_stated_type (writer, tensor, stated->element);
  if (type->kind == DS_KIND_TENSOR && type->elem == DS_ELEM_UNKNOWN && tensor->declared != NULL)
    type->elem = tensor->declared->elem;
  return type;
}

Onnx__TypeProto *
ds_type_writer_stated (DsTypeWriter *writer, const DsTensor *tensor, Onnx__TypeProto *old)
{
  GHashTable *edited = ds_analysis_get_premises (writer->analysis)->tensors;
  const DsTensorPremise *premise = edited != NULL ? g_hash_table_lookup (edited, tensor) : NULL;
  const DsStatedType *stated = premise != NULL && premise->type != NULL ? premise->type : tensor->declared;

  return write_type (writer, edit_stated_type (writer, tensor, stated), old);
}

static const DsStatedType *
drop_shape (DsArena *arena, const DsStatedType *type)
{
  if (type == NULL)
    return NULL;

  DsStatedType bare = { type->kind, type->elem, -1, NULL, drop_shape (arena, type->element) };
  return ds_arena_copy (arena, &bare, sizeof bare);
}

Onnx__TypeProto *
ds_type_writer_unshaped (DsTypeWriter *writer, Onnx__TypeProto *old)
{
  return write_type (writer, drop_shape (writer->arena, ds_stated_type_new (writer->arena, old)), old);
}

static char **
list_definitions (const DsTypeWriter *writer)
{
  g_auto (GStrv) inferred = ds_analysis_list_definitions (writer->analysis);
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  g_strv_builder_addv (all, (const char **) inferred);
  for (guint i = 0; i < writer->stand_ins->len; i++)
    g_strv_builder_add (all, writer->stand_ins->pdata[i]);
  return g_strv_builder_end (all);
}

void
ds_type_writer_define (DsTypeWriter *writer, Onnx__ModelProto *model)
{
  g_auto (GStrv) definitions = list_definitions (writer);
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();

  /* Definitions use each other. */
  for (guint known = 0; known < g_hash_table_size (writer->words);)
    {
      known = g_hash_table_size (writer->words);
      for (guint i = g_strv_length (definitions); i > 0; i -= 2)
        if (g_hash_table_contains (writer->words, definitions[i - 2]))
          note_words (writer, definitions[i - 1]);
    }

  for (gsize i = 0; i < model->n_metadata_props; i++)
    if (model->metadata_props[i]->key == NULL
        || !g_str_has_prefix (model->metadata_props[i]->key, DEFINITION_PREFIX))
      g_ptr_array_add (entries, model->metadata_props[i]);
  for (guint i = 0; definitions[i] != NULL; i += 2)
    if (g_hash_table_contains (writer->words, definitions[i]))
      {
        g_autofree char *key = g_strconcat (DEFINITION_PREFIX, definitions[i], NULL);

        g_ptr_array_add (entries, ds_build_entry (writer->arena, key, definitions[i + 1]));
      }
  ds_build_fill (writer->arena, model, metadata_props, entries);
}
