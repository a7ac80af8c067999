/* What makes sense to ask about a dim or a tensor, and the edit that an answer stands for. */
#include "dialogs/prompt.h"

#include "series.h"

#include <glib/gi18n.h>

#define MAX_SOURCES 6
#define MAX_COMPLETIONS 5
#define MAX_TYPED_ELEMENTS 16

static gboolean
is_model_input (const DsTensor *tensor)
{
  DsRole role = ds_tensor_get_role (tensor);

  return (role == DS_ROLE_INPUT || role == DS_ROLE_DEFAULT)
         && ds_graph_get_owner (ds_tensor_get_graph (tensor)) == NULL;
}

static gboolean
is_pinned (const DsSymbol *symbol)
{
  return ds_symbol_get_status (symbol) == DS_STATUS_STATIC;
}

static gboolean
is_inner (const DsSymbol *symbol)
{
  return ds_symbol_get_status (symbol) > DS_STATUS_SYMBOLIC;
}

DsPrompt
ds_prompt_for_tensor (const DsAnalysis *analysis, const DsTensor *tensor, DsEditKind kind)
{
  return (DsPrompt){ DS_PROMPT_TENSOR, analysis, tensor, .kind = kind };
}

DsPrompt
ds_prompt_for_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  DsPrompt prompt = { is_model_input (tensor) ? DS_PROMPT_FIXED : DS_PROMPT_DERIVED, analysis, tensor, axis };
  g_autoptr (GPtrArray) symbols = NULL;

  if (axis < 0)
    return ds_prompt_for_tensor (analysis, tensor, is_model_input (tensor) ? DS_EDIT_SHAPE : DS_EDIT_DECLARE);

  symbols = ds_analysis_list_dim_symbols (analysis, tensor, axis);
  if (symbols->len == 1
      && (is_model_input (tensor)
          || g_str_equal (ds_analysis_get_dim (analysis, tensor, axis, NULL),
                          ds_symbol_get_name (symbols->pdata[0]))))
    {
      prompt.mode = DS_PROMPT_SYMBOL;
      prompt.symbol = symbols->pdata[0];
    }
  return prompt;
}

/* The inputs whose shape an answer changes, or NULL if it makes another kind of edit. */
static GPtrArray *
list_resized (const DsPrompt *prompt)
{
  GPtrArray *inputs;

  if (prompt->mode != DS_PROMPT_FIXED && (prompt->mode != DS_PROMPT_TENSOR || prompt->kind != DS_EDIT_SHAPE))
    return NULL;
  if (!prompt->is_alone)
    return ds_find_series (prompt->analysis, prompt->tensor);
  inputs = g_ptr_array_new ();
  g_ptr_array_add (inputs, (gpointer) prompt->tensor);
  return inputs;
}

/* Wording */

static const char *
get_dim (const DsPrompt *prompt)
{
  return ds_analysis_get_dim (prompt->analysis, prompt->tensor, prompt->axis, NULL);
}

char *
ds_prompt_dup_title (const DsPrompt *prompt)
{
  switch (prompt->mode)
    {
    case DS_PROMPT_SYMBOL:
      return g_strdup (ds_symbol_get_name (prompt->symbol));
    case DS_PROMPT_FIXED:
    case DS_PROMPT_DERIVED:
      return g_strdup_printf (_ ("Axis %d: %s"), prompt->axis, get_dim (prompt));
    default:
      return g_strdup (ds_edit_kind_get_text (prompt->kind, DS_EDIT_TEXT_TITLE));
    }
}

static const char *
get_hint (const DsPrompt *prompt)
{
  switch (prompt->mode)
    {
    case DS_PROMPT_SYMBOL:
      return is_inner (prompt->symbol)
                 ? _ ("This size does not follow from the input dims. Type a name for it.")
                 : _ ("Type a size to pin it, or a name to rename it.");
    case DS_PROMPT_FIXED:
      return _ ("Type a name to make it dynamic, or another size. The model follows.");
    case DS_PROMPT_DERIVED:
      return _ ("The model decides this size. Type a name for it.");
    default:
      return ds_edit_kind_get_text (prompt->kind, DS_EDIT_TEXT_HINT);
    }
}

char *
ds_prompt_dup_hint (const DsPrompt *prompt)
{
  g_autoptr (GPtrArray) inputs = list_resized (prompt);

  if (inputs == NULL || inputs->len == 1)
    return g_strdup (get_hint (prompt));

  g_autofree char *series = ds_series_format_name (inputs);
  /* Translators: a hint, a number, and names such as "past.0.key … past.79.value". */
  return g_strdup_printf (
      ngettext ("%s This changes %u input: %s.", "%s This changes all %u inputs: %s.", inputs->len),
      get_hint (prompt), inputs->len, series);
}

/* The shape in brackets or, unless `axis` is -1, one that says nothing but `replacement` at that axis. */
static char *
format_shape (const DsPrompt *prompt, int axis, const char *replacement)
{
  GString *text = g_string_new ("[");

  for (int i = 0; i < ds_analysis_get_rank (prompt->analysis, prompt->tensor); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "",
                            axis >= 0 ? (i == axis ? replacement : "?")
                                      : ds_analysis_get_dim (prompt->analysis, prompt->tensor, i, NULL));
  return g_string_free (g_string_append_c (text, ']'), FALSE);
}

char *
ds_prompt_dup_text (const DsPrompt *prompt)
{
  g_autofree char *shape = NULL;
  const char *type;

  if (prompt->mode == DS_PROMPT_SYMBOL || prompt->mode == DS_PROMPT_FIXED)
    return g_strdup (get_dim (prompt));
  if (prompt->mode != DS_PROMPT_TENSOR || prompt->kind == DS_EDIT_VALUE)
    return g_strdup ("");
  if (prompt->kind == DS_EDIT_RENAME)
    return g_strdup (ds_tensor_get_name (prompt->tensor));

  shape = format_shape (prompt, -1, NULL);
  type = ds_analysis_get_type_name (prompt->analysis, prompt->tensor);
  return g_strconcat (prompt->kind == DS_EDIT_SHAPE ? "" : type ? type : "float", shape, NULL);
}

/* Offers */

static void
offer_clear (gpointer data)
{
  g_free (((DsOffer *) data)->label);
  g_free (((DsOffer *) data)->answer);
}

static GArray *
offers_new (void)
{
  GArray *offers = g_array_new (FALSE, FALSE, sizeof (DsOffer));

  g_array_set_clear_func (offers, offer_clear);
  return offers;
}

static void
offer_answer (GArray *offers, const char *label, const char *answer)
{
  g_array_append_vals (offers, &(DsOffer){ g_strdup (label), g_strdup (answer) }, 1);
}

static void
offer_tensor_edit (GArray *offers, const DsPrompt *prompt, DsEditKind kind)
{
  DsOffer offer = { g_strdup (ds_edit_kind_get_text (kind, DS_EDIT_TEXT_INVITATION)), NULL,
                    ds_prompt_for_tensor (prompt->analysis, prompt->tensor, kind) };

  offer.next.is_alone = prompt->is_alone;
  g_array_append_val (offers, offer);
}

static void
offer_input_alone (GArray *offers, const DsPrompt *prompt)
{
  DsOffer offer = { g_strdup_printf (_ ("Change Only %s"), ds_tensor_get_name (prompt->tensor)), NULL,
                    *prompt };

  offer.next.is_alone = TRUE;
  g_array_append_val (offers, offer);
}

static void
offer_source (GArray *offers, const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  DsOffer offer = { .next = ds_prompt_for_dim (analysis, tensor, axis) };

  for (guint i = 0; i < offers->len; i++)
    {
      const DsPrompt *other = &g_array_index (offers, DsOffer, i).next;

      if ((other->tensor == tensor && other->axis == axis)
          || (other->symbol && other->symbol == offer.next.symbol))
        return;
    }

  offer.label = offer.next.symbol
                    ? g_strdup_printf (_ ("Comes from %s"), ds_symbol_get_name (offer.next.symbol))
                    : g_strdup_printf (_ ("Comes from axis %d of %s"), axis, ds_tensor_get_name (tensor));
  g_array_append_val (offers, offer);
}

/* A formula names its symbols, but a plain number has only its trace to tell where it comes from. */
static void
offer_sources (GArray *offers, const DsPrompt *prompt)
{
  g_autoptr (GPtrArray) symbols =
      ds_analysis_list_dim_symbols (prompt->analysis, prompt->tensor, prompt->axis);
  g_autoptr (GPtrArray) steps = ds_analysis_trace (prompt->analysis, prompt->tensor, prompt->axis);

  for (guint i = 0; i < MIN (symbols->len, MAX_SOURCES); i++)
    {
      int axis;
      const DsTensor *origin = ds_symbol_get_origin (symbols->pdata[i], &axis);

      offer_source (offers, prompt->analysis, origin, axis);
    }
  for (guint i = 0; symbols->len == 0 && i < steps->len && offers->len < MAX_SOURCES; i++)
    {
      guint count;
      const DsTensor *const *path = ds_step_get_path (steps->pdata[i], &count);
      int axis = ds_step_get_axis (steps->pdata[i]);

      if (is_model_input (path[count - 1]) && axis >= 0)
        offer_source (offers, prompt->analysis, path[count - 1], axis);
    }
}

gboolean
ds_prompt_suits_tensor (const DsAnalysis *analysis, const DsTensor *tensor, DsEditKind kind)
{
  int rank = ds_analysis_get_rank (analysis, tensor);
  gint64 length = 1;

  if (kind == DS_EDIT_SHAPE)
    return is_model_input (tensor);
  if (kind == DS_EDIT_DECLARE)
    return ds_analysis_get_status (analysis, tensor) == DS_STATUS_UNKNOWN
           || ds_analysis_get_status (analysis, tensor) == DS_STATUS_DATA_DEPENDENT;

  if (rank == 1)
    ds_analysis_get_dim (analysis, tensor, 0, &length);
  return is_model_input (tensor) && rank <= 1 && length <= MAX_TYPED_ELEMENTS;
}

GArray *
ds_prompt_list_offers (const DsPrompt *prompt)
{
  static const DsEditKind kinds[] = { DS_EDIT_SHAPE, DS_EDIT_VALUE, DS_EDIT_DECLARE };
  GArray *offers = offers_new ();
  g_autoptr (GPtrArray) inputs = list_resized (prompt);

  if (prompt->mode == DS_PROMPT_EDIT || prompt->kind == DS_EDIT_RENAME)
    return offers;

  if (prompt->mode == DS_PROMPT_SYMBOL && is_pinned (prompt->symbol))
    offer_answer (offers, _ ("Unpin"), ds_symbol_get_name (prompt->symbol));
  if (prompt->mode == DS_PROMPT_FIXED && prompt->axis == 0)
    /* Translators: keep "batch", which becomes the name of the dim. */
    offer_answer (offers, _ ("Make It Dynamic as “batch”"), "batch");
  if (prompt->mode == DS_PROMPT_DERIVED)
    offer_sources (offers, prompt);
  if (inputs != NULL && inputs->len > 1)
    offer_input_alone (offers, prompt);

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if ((prompt->mode != DS_PROMPT_TENSOR || prompt->kind != kinds[i])
        && ds_prompt_suits_tensor (prompt->analysis, prompt->tensor, kinds[i]))
      offer_tensor_edit (offers, prompt, kinds[i]);
  return offers;
}

GArray *
ds_prompt_list_completions (const DsPrompt *prompt, const char *typed)
{
  GArray *offers = offers_new ();
  guint count;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (prompt->analysis, &count);

  if (prompt->mode == DS_PROMPT_TENSOR || prompt->mode == DS_PROMPT_EDIT || *typed == '\0')
    return offers;

  for (guint i = 0; i < count && offers->len < MAX_COMPLETIONS; i++)
    {
      const char *name = ds_symbol_get_name (symbols[i]);

      if (symbols[i] != prompt->symbol && g_str_has_prefix (name, typed)
          && !g_str_equal (typed, get_dim (prompt)))
        offer_answer (offers, name, name);
    }
  return offers;
}

/* Answers */

static gboolean
looks_like_size (const char *answer)
{
  return g_ascii_isdigit (answer[0]) || answer[0] == '-' || answer[0] == '+' || answer[0] == '.';
}

/* Returns the text of the edit, or NULL if there is none for this answer. */
static char *
spell_edit (const DsPrompt *prompt, const char *answer, DsEditKind *kind)
{
  const char *tensor = prompt->tensor ? ds_tensor_get_name (prompt->tensor) : NULL;

  *kind = prompt->kind;
  if (prompt->mode == DS_PROMPT_EDIT)
    return g_strdup (answer);
  if (prompt->mode == DS_PROMPT_TENSOR)
    return g_strconcat (tensor, "=", answer, NULL);

  *kind = DS_EDIT_NAME;
  return looks_like_size (answer) ? NULL : g_strdup_printf ("%s:%d=%s", tensor, prompt->axis, answer);
}

gboolean
ds_prompt_answer (const DsPrompt *prompt, DsDocument *document, const char *answer,
                  GAsyncReadyCallback callback, gpointer data, GError **error)
{
  g_autoptr (GPtrArray) inputs = list_resized (prompt);
  g_autofree char *text = NULL;
  DsEditKind kind;

  if (inputs != NULL)
    {
      text =
          prompt->mode == DS_PROMPT_FIXED ? format_shape (prompt, prompt->axis, answer) : g_strdup (answer);
      ds_document_resize (document, inputs, text, callback, data);
      return TRUE;
    }
  if (prompt->mode == DS_PROMPT_SYMBOL && (!is_inner (prompt->symbol) || looks_like_size (answer)))
    {
      const char *name = ds_symbol_get_name (prompt->symbol);
      gboolean unpins = *answer == '\0' || g_str_equal (answer, name);

      ds_document_set_symbol (document, name, unpins ? NULL : answer, callback, data);
      return TRUE;
    }

  text = spell_edit (prompt, answer, &kind);
  if (text == NULL)
    {
      g_set_error_literal (error, DS_ERROR, DS_ERROR_BAD_EDIT,
                           _ ("This size cannot be set here. Change the input dim that it comes from."));
      return FALSE;
    }
  ds_document_edit (document, kind, text, callback, data);
  return TRUE;
}
