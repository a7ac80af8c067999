/* Tells beforehand how an export would differ from the model's file. */
#include "export/annotate.h"
#include "export/sentences.h"
#include "rewrite/fold.h"

enum
{
  MOST_INPUTS_NAMED = 3,
};

static void
describe_inputs (GStrvBuilder *sentences, const DsAnalysis *analysis, const GPtrArray *inputs)
{
  guint n_named = MIN (inputs->len, MOST_INPUTS_NAMED);
  guint n_others = inputs->len - n_named;

  for (guint i = 0; i < n_named; i++)
    {
      const DsTensor *input = inputs->pdata[i];
      g_autofree char *shape = ds_analysis_format_shape (analysis, input);

      ds_sentences_add (sentences, _ ("The input %s gets the shape %s."), input->name, shape);
    }
  if (n_others > 0)
    ds_sentences_add (
        sentences,
        ds_ngettext ("%u more input gets a new shape.", "%u more inputs get a new shape.", n_others),
        n_others);
}

static void
describe_folding (GStrvBuilder *sentences, DsFoldCounts n)
{
  if (n.inputs > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("%u input becomes a constant.", "%u inputs become constants.", n.inputs),
                      n.inputs);
  if (n.constants > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("%u computed tensor becomes a constant.",
                                   "%u computed tensors become constants.", n.constants),
                      n.constants);
  if (n.branches > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("%u If node is replaced by the branch that it takes.",
                                   "%u If nodes are replaced by the branches that they take.", n.branches),
                      n.branches);
  if (n.nodes > 0)
    ds_sentences_add (sentences, ds_ngettext ("%u node is removed.", "%u nodes are removed.", n.nodes),
                      n.nodes);
  if (n.initializers > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("%u unused initializer is removed.", "%u unused initializers are removed.",
                                   n.initializers),
                      n.initializers);
}

static void
describe_simplifying (GStrvBuilder *sentences, guint before, guint after)
{
  ds_sentences_add (
      sentences,
      ds_ngettext ("Simplifying turns %u node into %u.", "Simplifying turns %u nodes into %u.", before),
      before, after);
}

static void
describe_annotation (GStrvBuilder *sentences, DsAnnotationCounts n)
{
  if (n.added > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("%u tensor gets its inferred type and shape.",
                                   "%u tensors get their inferred type and shape.", n.added),
                      n.added);
  if (n.changed > 0)
    ds_sentences_add (
        sentences,
        ds_ngettext ("%u declared shape is updated.", "%u declared shapes are updated.", n.changed),
        n.changed);
  if (n.removed > 0)
    ds_sentences_add (
        sentences,
        ds_ngettext ("%u declared shape is removed.", "%u declared shapes are removed.", n.removed),
        n.removed);
  if (n.sorted > 0)
    ds_sentences_add (sentences, _ ("The nodes are put in an order in which they can run."));
}

char **
ds_analysis_list_export_changes (const DsAnalysis *analysis, DsExportFlags flags)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;
  DsFoldCounts fold_counts = { 0 };
  g_autoptr (DsAnalysis) folded =
      ds_fold (analysis, (flags & (DS_EXPORT_FOLD | DS_EXPORT_SIMPLIFY)) == DS_EXPORT_FOLD, &fold_counts,
               NULL, &error);

  if (folded != NULL && (flags & DS_EXPORT_SIMPLIFY) != 0)
    {
      ds_analysis_unref (folded);
      folded = ds_analysis_simplify (analysis, NULL, &error);
    }
  if (folded == NULL)
    {
      g_strv_builder_add (sentences, error->message);
      return g_strv_builder_end (sentences);
    }

  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  DsAnnotationCounts counts = { inputs };

  ds_annotate (folded, arena, (flags & DS_EXPORT_CLEAR) != 0, &counts);
  describe_inputs (sentences, folded, inputs);
  g_strv_builder_addv (sentences, (const char **) ds_analysis_get_rewrites (analysis));
  describe_folding (sentences, fold_counts);
  if ((flags & DS_EXPORT_SIMPLIFY) != 0)
    describe_simplifying (sentences, ds_model_count_nodes (ds_analysis_get_model (analysis), NULL),
                          ds_model_count_nodes (ds_analysis_get_model (folded), NULL));
  describe_annotation (sentences, counts);
  return g_strv_builder_end (sentences);
}
