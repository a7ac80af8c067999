/* The small pieces that edits are typed in: names, dims, types and lists of numbers. */
#include "edit/words.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "base/nearest.h"

#include <string.h>

char *
ds_words_cut (DsArena *arena, const char *start, const char *end)
{
  char *text = ds_arena_alloc (arena, end - start + 1);

  memcpy (text, start, end - start);
  return g_strstrip (text);
}

static gboolean
is_quote (char c)
{
  return c == '\'' || c == '"';
}

static gboolean
is_quoted (const char *text)
{
  gsize length = strlen (text);

  return length >= 2 && is_quote (text[0]) && text[length - 1] == text[0];
}

char *
ds_words_unquote (DsArena *arena, const char *start, const char *end)
{
  char *text = ds_words_cut (arena, start, end);

  if (!is_quoted (text))
    return text;
  text[strlen (text) - 1] = '\0';
  return text + 1;
}

const char *
ds_words_find (const char *text, char wanted)
{
  int depth = 0;

  for (; *text != '\0' && (*text != wanted || depth > 0); text++)
    {
      if (*text == '[' || *text == '(')
        depth++;
      else if (*text == ']' || *text == ')')
        depth--;
      else if (is_quote (*text) && strchr (text + 1, *text) != NULL)
        text = strchr (text + 1, *text);
    }
  return text;
}

/* The pieces between separators. One separator may trail, as in Python's "(3,)". */
static GPtrArray *
split (DsArena *arena, const char *text, char separator)
{
  GPtrArray *pieces = g_ptr_array_new ();

  while (*text != '\0')
    {
      const char *end = ds_words_find (text, separator);

      g_ptr_array_add (pieces, ds_words_cut (arena, text, end));
      if (*end == 'x' && end[1] == '\0')
        g_ptr_array_add (pieces, ds_arena_strdup (arena, ""));
      text = *end == '\0' ? end : end + 1;
    }
  return pieces;
}

/* What a pair of brackets around all of `text` holds, or NULL. */
static char *
inside_brackets (DsArena *arena, const char *text)
{
  if (*text != '[' && *text != '(')
    return NULL;

  const char *close = ds_words_find (text + 1, *text == '[' ? ']' : ')');

  return *close != '\0' && close[1] == '\0' ? ds_words_cut (arena, text + 1, close) : NULL;
}

gboolean
ds_words_is_formula (const char *name)
{
  return strpbrk (name, "+-*/%<>()") != NULL;
}

static gboolean
parse_size (const char *text, gint64 *size, GError **error)
{
  char *end;
  double number = g_ascii_strtod (text, &end);

  if (g_ascii_string_to_signed (text, 10, 0, G_MAXINT64, size, NULL))
    return TRUE;
  if (*end != '\0')
    return ds_bad_edit (error, _ ("“%s” is neither a number nor a name."), text);
  if (number < 0)
    return ds_bad_edit (error, _ ("A dim cannot be negative, as %s is. To leave it open, give it a name."),
                        text);
  if (number >= (double) G_MAXINT64)
    return ds_bad_edit (error, _ ("%s is too large for a dim."), text);
  return ds_bad_edit (error, _ ("A dim is a whole number written in digits, and %s is not."), text);
}

static gboolean
looks_like_number (const char *text)
{
  char *end;

  if (!g_ascii_isdigit (*text) && strchr ("+-.", *text) == NULL)
    return FALSE;
  g_ascii_strtod (text, &end);
  return *end == '\0' || !ds_words_is_formula (text);
}

gboolean
ds_words_parse_dim (DsArena *arena, const char *text, DsStatedDim *dim, GError **error)
{
  const char *name = ds_words_unquote (arena, text, text + strlen (text));

  *dim = (DsStatedDim){ -1, NULL };
  if (*name == '\0')
    return ds_bad_edit (error, _ ("A dim is missing: give a number or a name."));
  if (g_str_equal (name, "?"))
    return TRUE;

  /* An input method may type digits in their full-width forms. */
  g_autofree char *plain = g_utf8_normalize (name, -1, G_NORMALIZE_ALL);

  if (looks_like_number (plain))
    return parse_size (plain, &dim->size, error);
  if (!is_quoted (text) && !ds_words_is_formula (name) && strpbrk (name, "[],='\"") != NULL)
    return ds_bad_edit (error, _ ("“%s” is neither a number nor a name."), name);
  dim->name = name;
  return TRUE;
}

static gboolean
parse_dims (DsArena *arena, const char *text, char separator, DsStatedType *type, GError **error)
{
  g_autoptr (GPtrArray) pieces = split (arena, text, separator);

  if (pieces->len > DS_MAX_RANK)
    return ds_bad_edit (error, _ ("A shape can have at most %d dims."), DS_MAX_RANK);

  DsStatedDim *dims = ds_arena_array (arena, DsStatedDim, pieces->len);

  for (guint i = 0; i < pieces->len; i++)
    if (!ds_words_parse_dim (arena, pieces->pdata[i], &dims[i], error))
      return FALSE;
  type->rank = (int) pieces->len;
  type->dims = dims;
  return TRUE;
}

gboolean
ds_words_parse_shape (DsArena *arena, const char *text, DsStatedType *type, GError **error)
{
  const char *inside = g_str_equal (text, "scalar") ? "" : inside_brackets (arena, text);

  if (inside != NULL)
    return parse_dims (arena, inside, ',', type, error);
  if (*text == '\0' || *text == '[' || *text == '(')
    return ds_bad_edit (error, _ ("“%s” is not a shape, such as 1x3x224x224 or [1, 3, 224, 224]."), text);
  if (*ds_words_find (text, ',') == ',')
    return parse_dims (arena, text, ',', type, error);

  /* Sizes are also written as 1×3 and 1X3. */
  g_autoptr (GRegex) times = g_regex_new ("×|(?<=[0-9])X(?=[0-9])", 0, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal (times, text, -1, 0, "x", 0, NULL);

  return parse_dims (arena, plain, 'x', type, error);
}

static gboolean
parse_elem (const char *text, DsElem *elem, GError **error)
{
  g_autofree char *name = g_ascii_strdown (text, -1);
  DsNearest nearest = { name };

  if (g_str_equal (name, "float32"))
    *elem = DS_ELEM_FLOAT;
  else if (g_str_equal (name, "float64"))
    *elem = DS_ELEM_DOUBLE;
  else
    *elem = ds_elem_from_name (name);
  if (*elem != DS_ELEM_UNKNOWN)
    return TRUE;
  for (DsElem known = DS_ELEM_FLOAT; known < DS_N_ELEMS; known++)
    ds_nearest_offer (&nearest, ds_elem_name (known));
  return ds_bad_edit (error, _ ("“%s” is not an element type. Did you mean “%s”?"), text, nearest.best);
}

static DsKind
container_kind (const char *name)
{
  if (g_str_equal (name, "sequence"))
    return DS_KIND_SEQUENCE;
  if (g_str_equal (name, "optional"))
    return DS_KIND_OPTIONAL;
  return g_str_equal (name, "map") ? DS_KIND_MAP : DS_KIND_TENSOR;
}

gboolean
ds_words_parse_type (DsArena *arena, const char *text, DsStatedType *type, GError **error)
{
  for (int depth = 0; depth < DS_MAX_NESTING; depth++)
    {
      const char *bracket = text + strcspn (text, "[(");
      const char *head = ds_words_cut (arena, text, bracket);
      const char *inside = inside_brackets (arena, bracket);

      *type = (DsStatedType){ .kind = container_kind (head), .rank = -1 };
      if (*head == '\0' || (inside == NULL && *bracket != '\0'))
        break;
      if (type->kind == DS_KIND_TENSOR)
        return parse_elem (head, &type->elem, error)
               && (inside == NULL || parse_dims (arena, inside, ',', type, error));
      if (inside == NULL)
        break;
      if (type->kind == DS_KIND_MAP)
        {
          const char *comma = ds_words_find (inside, ',');

          if (*comma == '\0')
            break;
          if (!parse_elem (ds_words_cut (arena, inside, comma), &type->elem, error))
            return FALSE;
          inside = comma + 1;
        }

      DsStatedType *element = ds_arena_array (arena, DsStatedType, 1);

      type->element = element;
      type = element;
      text = inside;
    }
  return ds_bad_edit (error, _ ("“%s” is not a type, such as float[batch,4]."), text);
}

typedef struct
{
  DsArena *arena;
  GPtrArray *words;
  int rank;                 /* -1 until the first element shows it */
  gint64 dims[DS_MAX_RANK]; /* -1 until the first list at that depth shows it */
} LiteralReader;

/* FALSE if the lists are ragged, or an element is missing. */
static gboolean
read_literal (LiteralReader *reader, const char *text, int depth)
{
  const char *inside = inside_brackets (reader->arena, text);

  if (inside == NULL)
    {
      if (reader->rank < 0)
        reader->rank = depth;
      g_ptr_array_add (reader->words, (gpointer) text);
      return reader->rank == depth && *text != '\0' && strpbrk (text, "[]()") == NULL;
    }
  if (depth == DS_MAX_RANK || (reader->rank >= 0 && depth >= reader->rank))
    return FALSE;

  g_autoptr (GPtrArray) pieces = split (reader->arena, inside, ',');

  if (reader->dims[depth] < 0)
    reader->dims[depth] = pieces->len;
  if (pieces->len == 0 && reader->rank < 0)
    reader->rank = depth + 1;
  for (guint i = 0; i < pieces->len; i++)
    if (!read_literal (reader, pieces->pdata[i], depth + 1))
      return FALSE;
  return reader->dims[depth] == pieces->len;
}

gboolean
ds_words_parse_literal (DsArena *arena, const char *text, DsLiteral *literal, GError **error)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  LiteralReader reader = { arena, words, -1 };
  gboolean is_bare_list = *ds_words_find (text, ',') == ',';

  for (int i = 0; i < DS_MAX_RANK; i++)
    reader.dims[i] = -1;
  if (!read_literal (&reader, is_bare_list ? ds_arena_printf (arena, "[%s]", text) : text, 0))
    return ds_bad_edit (error, _ ("“%s” is not a value, such as true, 0.5, [224, 224] or [[1, 2], [3, 4]]."),
                        text);
  if (words->len > DS_MAX_ITEMS)
    return ds_bad_edit (error, _ ("A value can have at most %d elements."), DS_MAX_ITEMS);
  literal->rank = reader.rank;
  literal->dims = ds_arena_copy (arena, reader.dims, reader.rank * sizeof (gint64));
  literal->n_words = words->len;
  literal->words = ds_arena_copy (arena, words->pdata, words->len * sizeof (char *));
  return TRUE;
}
