/* Stand-ins for absent weights: seeded noise, at a scale that keeps a signal alive through many layers. */
#include "compare/run/job.h"

#include "base/i18n.h"
#include "compare/run/noise.h"
#include "export/content.h"
#include "model/build.h"
#include "model/external.h"
#include "model/numbers.h"
#include "model/weights.h"

#include <math.h>
#include <unistd.h>

#define STAND_IN_FILE "stand-ins"

enum
{
  ALIGNMENT = 64,
  MOST_STEPS = 3, /* from a layer, past its bias and its normalization */
};

typedef struct
{
  DsElem elem;
  double center, radius;
  guint64 seed;
} Recipe;

typedef struct
{
  GPtrArray *weights;  /* TensorProto, all of them */
  GHashTable *absent;  /* the locations */
  GHashTable *tensors; /* TensorProto -> DsTensor, for initializers */
  GHashTable *by_place;
} Stock;

typedef struct
{
  DsJob *job;
  Stock stocks[2];
  DsContent *content;
  GHashTable *offsets; /* TensorProto -> gint64, in the file of stand-ins */
  guint n_links;
} Provider;

static const char *
format_place (DsArena *arena, const Onnx__TensorProto *weight)
{
  const char *location = ds_tensor_proto_location (weight);
  gint64 offset, length;

  if (location == NULL || !ds_tensor_proto_get_range (weight, &offset, &length))
    return NULL;
  return ds_arena_printf (arena, "%" G_GINT64_FORMAT " %s", offset, location);
}

static const Onnx__TensorProto *
list_weight (const Onnx__TensorProto *weight, gpointer weights)
{
  g_ptr_array_add (weights, (gpointer) weight);
  return weight;
}

/* A file that is too short, as Git LFS leaves one, counts as absent. */
static gboolean
find_absent (Stock *stock, const DsSubject *subject, GError **error)
{
  g_autoptr (GHashTable) needs = ds_data_needs_new (subject->proto);
  g_autoptr (GList) list = g_hash_table_get_values (needs);

  for (const GList *item = list; item != NULL; item = item->next)
    {
      const DsDataNeed *need = item->data;
      g_autoptr (GError) failure = NULL;
      g_autoptr (DsSource) file = ds_external_open (subject->model, need->location, &failure);

      if (file == NULL && !g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (file == NULL || ds_source_get_size (file) < need->size)
        g_hash_table_add (stock->absent, (gpointer) need->location);
    }
  return TRUE;
}

static void
stock_init (Stock *stock, const DsSubject *subject, DsArena *arena)
{
  *stock = (Stock){ g_ptr_array_new (), g_hash_table_new (g_str_hash, g_str_equal),
                    g_hash_table_new (NULL, NULL), g_hash_table_new (g_str_hash, g_str_equal) };
  if (subject->analysis == NULL)
    return;
  ds_visit_weights (NULL, subject->proto, list_weight, stock->weights);
  for (guint i = 0; i < subject->model->n_tensors; i++)
    if (subject->model->tensors[i]->initializer != NULL)
      g_hash_table_insert (stock->tensors, (gpointer) subject->model->tensors[i]->initializer,
                           (gpointer) subject->model->tensors[i]);
  for (guint i = stock->weights->len; i-- > 0;)
    {
      const char *place = format_place (arena, stock->weights->pdata[i]);

      if (place != NULL)
        g_hash_table_insert (stock->by_place, (gpointer) place, stock->weights->pdata[i]);
    }
}

static void
provider_clear (Provider *provider)
{
  for (guint side = 0; side < G_N_ELEMENTS (provider->stocks); side++)
    {
      g_ptr_array_unref (provider->stocks[side].weights);
      g_hash_table_unref (provider->stocks[side].absent);
      g_hash_table_unref (provider->stocks[side].tensors);
      g_hash_table_unref (provider->stocks[side].by_place);
    }
  ds_content_free (provider->content);
  g_hash_table_unref (provider->offsets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Provider, provider_clear)

static gboolean
is_absent (const Stock *stock, const Onnx__TensorProto *weight)
{
  const char *location = ds_tensor_proto_location (weight);

  return location != NULL && g_hash_table_contains (stock->absent, location);
}

/* Whether it multiplies or divides a signal, or must be positive, and so should be near 1. */
static gboolean
is_factor (const DsNode *node, const DsTensor *tensor)
{
  static const char *const ports[] = { "scale", "Scale", "gamma", "var", "input_var" };

  for (guint i = 0; i < G_N_ELEMENTS (ports); i++)
    if (ds_node_get_input_named (node, ports[i]) == tensor)
      return TRUE;
  return ds_node_has_trait (node, DS_TRAIT_SCALES | DS_TRAIT_FIRST_POSITIVE);
}

/* How many products go into each element of a layer's output. */
static gint64
count_summed (const Onnx__TensorProto *weight, const DsNode *node)
{
  gint64 count = ds_tensor_proto_count (weight);

  if (node != NULL && ds_node_has_trait (node, DS_TRAIT_LOOKS_UP))
    return 1;
  if (node != NULL && ds_node_has_trait (node, DS_TRAIT_MATRIX_PRODUCT)
      && !ds_operation_int (&(DsOperation){ node, ds_find_operator (node) }, "transB"))
    return weight->dims[weight->n_dims - 2];
  if (node != NULL && ds_node_get_input_named (node, "R") != NULL)
    return weight->dims[weight->n_dims - 1];
  return count / MAX (weight->dims[0], 1);
}

/* By how much a layer should multiply the variance. An activation halves it again, and a residual sum adds it
 * to all that came before. */
static double
find_gain (const DsNode *layer)
{
  const DsTensor *signal = layer != NULL && layer->n_outputs > 0 ? layer->outputs[0] : NULL;

  for (guint step = 0; step < MOST_STEPS && signal != NULL && signal->n_consumers > 0; step++)
    {
      const DsNode *next = signal->consumers[0];
      gboolean is_sum = ds_node_has_trait (next, DS_TRAIT_ADDS) && next->n_inputs == 2
                        && next->inputs[0] != NULL && next->inputs[1] != NULL;

      if (ds_node_get_family (next) == DS_FAMILY_ACTIVATION)
        return 2;
      if (is_sum && next->inputs[0]->role == DS_ROLE_COMPUTED && next->inputs[1]->role == DS_ROLE_COMPUTED)
        return 0.25;
      if (ds_node_get_family (next) == DS_FAMILY_LAYER)
        break;
      signal = next->n_outputs > 0 ? next->outputs[0] : NULL;
    }
  return 1;
}

static Recipe
make_recipe (const Onnx__TensorProto *weight, const DsTensor *tensor)
{
  Recipe recipe = { ds_elem_from_number (weight->data_type), 0, 0.1 };
  const DsNode *node = tensor != NULL && tensor->n_consumers > 0 ? tensor->consumers[0] : NULL;

  if (node != NULL && ds_node_get_family (node) == DS_FAMILY_QUANTIZATION)
    return (Recipe){ recipe.elem, 0.002, 0.001 };
  if (node != NULL && is_factor (node, tensor))
    return (Recipe){ recipe.elem, 1, 0.25 };
  if (weight->n_dims >= 2)
    recipe.radius = sqrt (3 * find_gain (node) / (double) MAX (count_summed (weight, node), 1));
  return recipe;
}

/* Wide integers are sizes or places, for which only 0 is safe. Narrow types take any bits but the top one of
 * an exponent, which could make a NaN. */
static gboolean
make_noise (gconstpointer data, gint64 offset, gsize size, guint8 *block, GError **error)
{
  const Recipe *recipe = data;
  int bits = ds_elem_bits (recipe->elem);
  DsNoise noise = ds_noise_new (recipe->seed, (guint64) offset);

  memset (block, 0, size);
  for (gsize i = 0; bits <= 8 && recipe->elem != DS_ELEM_BOOL && i < size; i++)
    block[i] = ds_noise_below (&noise, 256) & (ds_elem_is_float (recipe->elem) ? 0xbf : 0xff);
  for (gsize i = 0; bits > 8 && ds_elem_is_float (recipe->elem) && i < size / (bits / 8); i++)
    ds_number_store ((DsNumber){ .real = recipe->center + recipe->radius * (2 * ds_noise_real (&noise) - 1) },
                     recipe->elem, block, i);
  return TRUE;
}

static Onnx__TensorProto *
point_at (DsArena *arena, const Onnx__TensorProto *weight, const char *location, gint64 offset)
{
  Onnx__TensorProto *copy = ds_build_message (arena, &onnx__tensor_proto__descriptor);
  const char *entries[][2] = {
    { "location", location },
    { "offset", ds_arena_printf (arena, "%" G_GINT64_FORMAT, offset) },
    { "length", ds_arena_printf (arena, "%" G_GINT64_FORMAT, ds_tensor_proto_byte_size (weight)) },
  };

  copy->name = weight->name;
  copy->n_dims = weight->n_dims;
  copy->dims = weight->dims;
  copy->has_data_type = copy->has_data_location = TRUE;
  copy->data_type = weight->data_type;
  copy->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
  for (guint i = 0; i < G_N_ELEMENTS (entries); i++)
    ds_build_append (arena, copy, external_data, ds_build_entry (arena, entries[i][0], entries[i][1]));
  return copy;
}

static gboolean
has_same_layout (const Onnx__TensorProto *a, const Onnx__TensorProto *b)
{
  return a != NULL && a->data_type == b->data_type && ds_tensor_proto_count (a) == ds_tensor_proto_count (b);
}

/* The weight whose stand-in `weight` shares: the first one at its place, in the first model if it has one. */
static const Onnx__TensorProto *
find_source (const Provider *provider, int *side, const Onnx__TensorProto *weight)
{
  const DsJob *job = provider->job;
  const char *place = format_place (job->arena, weight);
  const DsTensor *tensor = g_hash_table_lookup (provider->stocks[*side].tensors, weight);

  if (*side == DS_SIDE_OTHER && tensor != NULL)
    {
      const DsTensor *partners[] = {
        job->partners[tensor->id], g_hash_table_lookup (job->subjects[DS_SIDE_MODEL].by_name, tensor->name)
      };

      for (guint i = 0; i < G_N_ELEMENTS (partners); i++)
        if (partners[i] != NULL && has_same_layout (partners[i]->initializer, weight))
          {
            *side = DS_SIDE_MODEL;
            return find_source (provider, side, partners[i]->initializer);
          }
    }
  for (int k = DS_SIDE_MODEL; k <= *side && place != NULL; k++)
    if (has_same_layout (g_hash_table_lookup (provider->stocks[k].by_place, place), weight))
      {
        *side = k;
        return g_hash_table_lookup (provider->stocks[k].by_place, place);
      }
  return weight;
}

static void
add_stand_in (Provider *provider, int side, const Onnx__TensorProto *weight)
{
  static const guint8 padding[ALIGNMENT];
  const Onnx__TensorProto *source = find_source (provider, &side, weight);
  DsArena *arena = provider->job->arena;
  gint64 size = MAX (ds_tensor_proto_byte_size (source), 0);

  if (g_hash_table_contains (provider->offsets, source))
    return;

  Recipe recipe = make_recipe (source, g_hash_table_lookup (provider->stocks[side].tensors, source));
  recipe.seed = g_hash_table_size (provider->offsets);
  g_hash_table_insert (provider->offsets, (gpointer) source,
                       ds_arena_copy (arena, &provider->content->size, sizeof (gint64)));
  ds_content_append (provider->content, (DsPiece){ ds_arena_copy (arena, &recipe, sizeof recipe),
                                                   .size = size, .make = make_noise });
  ds_content_append (provider->content, (DsPiece){ padding, .size = ALIGNMENT - size % ALIGNMENT });
}

/* The runtime looks for all data in one folder, so the files that are present get links beside the stand-ins.
 */
static const char *
link_data_file (Provider *provider, int side, const char *location, GHashTable *links, GError **error)
{
  const DsJob *job = provider->job;
  char *name = g_hash_table_lookup (links, location);

  if (name != NULL)
    return name;
  name = ds_arena_printf (job->arena, "link-%u", provider->n_links++);
  g_hash_table_insert (links, (gpointer) location, name);

  g_autofree char *path = g_build_filename (ds_runtime_get_folder (job->runtime), name, NULL);
  g_autofree char *target =
      ds_external_resolve (ds_source_get_path (job->subjects[side].model->source), location, error);
  return target != NULL && (symlink (target, path) == 0 || ds_fail_to_write (path, error)) ? name : NULL;
}

/* A weight that one model has and the other lacks is replaced in both. */
static gboolean
redirect (Provider *provider, int side, GError **error)
{
  const Stock *stock = &provider->stocks[side];
  DsArena *arena = provider->job->arena;
  g_autoptr (GHashTable) links = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < stock->weights->len; i++)
    {
      const Onnx__TensorProto *weight = stock->weights->pdata[i];
      const gint64 *found =
          g_hash_table_lookup (provider->offsets, find_source (provider, &(int){ side }, weight));
      const char *location = found != NULL ? STAND_IN_FILE : ds_tensor_proto_location (weight);
      gint64 offset = found != NULL ? *found : 0, length;

      if (location == NULL || (found == NULL && !ds_tensor_proto_get_range (weight, &offset, &length)))
        continue;
      if (found == NULL && (location = link_data_file (provider, side, location, links, error)) == NULL)
        return FALSE;
      g_hash_table_insert (provider->job->subjects[side].stand_ins, (gpointer) weight,
                           point_at (arena, weight, location, offset));
    }
  return TRUE;
}

static gboolean
provide (Provider *provider, GError **error)
{
  DsJob *job = provider->job;
  g_autofree char *path = g_build_filename (ds_runtime_get_folder (job->runtime), STAND_IN_FILE, NULL);

  ds_job_report (job, _ ("Making stand-ins for the weights"));
  for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
    for (guint i = 0; i < provider->stocks[side].weights->len; i++)
      if (is_absent (&provider->stocks[side], provider->stocks[side].weights->pdata[i]))
        add_stand_in (provider, side, provider->stocks[side].weights->pdata[i]);

  guint count = g_hash_table_size (provider->offsets);
  ds_verdict_note (job->verdict,
                   job->partners != NULL ? ds_ngettext (
                       "%u absent weight got a random stand-in, the same in both models.",
                       "%u absent weights got random stand-ins, the same in both models.", count)
                                         : ds_ngettext ("%u absent weight got a random stand-in.",
                                                        "%u absent weights got random stand-ins.", count),
                   count);
  return ds_content_write (provider->content, path, job->cancellable, error)
         && redirect (provider, DS_SIDE_MODEL, error) && redirect (provider, DS_SIDE_OTHER, error);
}

gboolean
ds_job_provide_weights (DsJob *job, GError **error)
{
  g_auto (Provider) provider = { job };
  const char *absent = NULL;

  provider.content = ds_content_new (job->subjects[DS_SIDE_MODEL].model);
  provider.offsets = g_hash_table_new (NULL, NULL);
  stock_init (&provider.stocks[DS_SIDE_MODEL], &job->subjects[DS_SIDE_MODEL], job->arena);
  stock_init (&provider.stocks[DS_SIDE_OTHER], &job->subjects[DS_SIDE_OTHER], job->arena);
  for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER && job->subjects[side].analysis != NULL; side++)
    {
      const Stock *stock = &provider.stocks[side];

      if (!find_absent (&provider.stocks[side], &job->subjects[side], error))
        return FALSE;
      for (guint i = 0; i < stock->weights->len && absent == NULL; i++)
        if (is_absent (stock, stock->weights->pdata[i]))
          absent = ds_tensor_proto_location (stock->weights->pdata[i]);
    }
  if (absent == NULL || (job->runner->flags & DS_RUNNER_RANDOM_WEIGHTS))
    return absent == NULL || provide (&provider, error);
  g_set_error (error, DS_ERROR, DS_ERROR_NO_WEIGHTS,
               _ ("The model cannot run without its weights, and their file %s is absent or incomplete."),
               ds_quote_line (job->arena, absent));
  return FALSE;
}
