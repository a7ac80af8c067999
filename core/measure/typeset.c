/* Formulas as people write them: ⌈height/32⌉·⌈width/32⌉.
 *
 * It reads the text and not the algebra, so that it serves for definitions and conditions too, and nothing is
 * reordered. The grammar is that of docs/formulas.md. */
#include "base/arena.h"

#include <dimscope/sizes.h>
#include <string.h>

#define DEEPEST 200
#define LONGEST 2000 /* each step copies the text so far */

/* How tightly a part binds. */
typedef enum
{
  BINDS_CHOICE,
  BINDS_OR,
  BINDS_AND,
  BINDS_NOT,
  BINDS_COMPARISON,
  BINDS_SUM,
  BINDS_REMAINDER, /* as a product when it is read, but "a mod b·c" would mislead */
  BINDS_PRODUCT,
  BINDS_ATOM,
} Binding;

typedef struct Part Part;
struct Part
{
  const char *text;
  Binding binding;
  const Part *left, *right; /* of a sum */
};

typedef struct
{
  const char *written, *shown;
  Binding level, binding;
} Operator;

/* Longer signs first. */
static const Operator operators[] = {
  { "or", " or ", BINDS_OR, BINDS_OR },
  { "and", " and ", BINDS_AND, BINDS_AND },
  { "==", " = ", BINDS_COMPARISON, BINDS_COMPARISON },
  { "!=", " ≠ ", BINDS_COMPARISON, BINDS_COMPARISON },
  { "<=", " ≤ ", BINDS_COMPARISON, BINDS_COMPARISON },
  { ">=", " ≥ ", BINDS_COMPARISON, BINDS_COMPARISON },
  { "<", " < ", BINDS_COMPARISON, BINDS_COMPARISON },
  { ">", " > ", BINDS_COMPARISON, BINDS_COMPARISON },
  { "+", " + ", BINDS_SUM, BINDS_SUM },
  { "-", " − ", BINDS_SUM, BINDS_SUM },
  { "*", "·", BINDS_PRODUCT, BINDS_PRODUCT },
  { "//", NULL, BINDS_PRODUCT, BINDS_ATOM },
  { "/", "/", BINDS_PRODUCT, BINDS_PRODUCT },
  { "%", " mod ", BINDS_PRODUCT, BINDS_REMAINDER },
};

typedef struct
{
  DsArena *arena;
  const char *at;
  int depth;
  gboolean failed;
  GPtrArray *names;
} Reader;

static const Part *read_choice (Reader *reader);

static gsize
measure_word (const char *text)
{
  gsize length = 0;

  while (g_ascii_isalnum (text[length]) || text[length] == '_' || (guchar) text[length] >= 0x80)
    length++;
  return length;
}

static gboolean
take (Reader *reader, const char *token)
{
  reader->at += strspn (reader->at, " ");
  if (reader->failed || !g_str_has_prefix (reader->at, token)
      || (g_ascii_isalpha (*token) && measure_word (reader->at) != strlen (token)))
    return FALSE;
  reader->at += strlen (token);
  return TRUE;
}

static void
expect (Reader *reader, const char *token)
{
  reader->failed = !take (reader, token);
}

static Part *
make (Reader *reader, Binding binding, const char *text)
{
  return ds_arena_copy (reader->arena, &(Part){ text, binding }, sizeof (Part));
}

static const char *
enclose (Reader *reader, const Part *part, Binding least)
{
  return part->binding < least ? ds_arena_printf (reader->arena, "(%s)", part->text) : part->text;
}

/* The names that Dimscope makes up end in a number, which reads best as an index: count__2 is count₂. */
static const char *
lower_index (Reader *reader, const char *name)
{
  const char *mark = g_strrstr (name, "__");
  g_autoptr (GString) text = NULL;

  if (mark == NULL || mark == name || !g_ascii_string_to_unsigned (mark + 2, 10, 0, G_MAXUINT, NULL, NULL))
    return name;
  text = g_string_new_len (name, mark - name);
  for (const char *digit = mark + 2; *digit != '\0'; digit++)
    g_string_append_unichar (text, 0x2080 + *digit - '0');
  return ds_arena_strdup (reader->arena, text->str);
}

static const Part *
read_call (Reader *reader, const char *name)
{
  g_autoptr (GString) arguments = g_string_new (read_choice (reader)->text);
  DsArena *arena = reader->arena;

  while (take (reader, ","))
    g_string_append_printf (arguments, ", %s", read_choice (reader)->text);
  expect (reader, ")");
  if (g_str_equal (name, "floor"))
    return make (reader, BINDS_ATOM, ds_arena_printf (arena, "⌊%s⌋", arguments->str));
  if (g_str_equal (name, "ceil"))
    return make (reader, BINDS_ATOM, ds_arena_printf (arena, "⌈%s⌉", arguments->str));
  return make (reader, BINDS_ATOM, ds_arena_printf (arena, "%s(%s)", name, arguments->str));
}

static const Part *
read_atom (Reader *reader)
{
  const char *start;
  char *end, *word;

  if (take (reader, "-"))
    return make (reader, BINDS_PRODUCT,
                 ds_arena_printf (reader->arena, "−%s", enclose (reader, read_atom (reader), BINDS_ATOM)));
  if (take (reader, "("))
    {
      const Part *inner = read_choice (reader);

      expect (reader, ")");
      return inner;
    }

  start = reader->at;
  if (g_ascii_isdigit (*start))
    g_ascii_strtod (start, &end);
  else
    end = (char *) start + measure_word (start);
  reader->failed |= end == start;
  reader->at = end;
  word = ds_arena_printf (reader->arena, "%.*s", (int) (end - start), start);
  if (g_ascii_isdigit (*word))
    return make (reader, BINDS_ATOM, word);
  if (take (reader, "("))
    return read_call (reader, word);
  if (!g_ptr_array_find_with_equal_func (reader->names, word, g_str_equal, NULL))
    g_ptr_array_add (reader->names, g_strdup (word));
  return make (reader, BINDS_ATOM, lower_index (reader, word));
}

/* The `p` of a dividend p + divisor - 1, or NULL. */
static const Part *
find_rounded_up (const Part *dividend, const Part *divisor)
{
  guint64 added, number;

  if (dividend->left == NULL)
    return NULL;
  return g_ascii_string_to_unsigned (dividend->right->text, 10, 1, G_MAXINT64, &added, NULL)
                 && g_ascii_string_to_unsigned (divisor->text, 10, 2, G_MAXINT64, &number, NULL)
                 && added == number - 1
             ? dividend->left
             : NULL;
}

static const Part *
divide (Reader *reader, const Part *dividend, const Part *divisor)
{
  const Part *rounded_up = find_rounded_up (dividend, divisor);

  return make (reader, BINDS_ATOM,
               ds_arena_printf (reader->arena, "%s%s/%s%s", rounded_up ? "⌈" : "⌊",
                                enclose (reader, rounded_up ? rounded_up : dividend, BINDS_PRODUCT),
                                enclose (reader, divisor, BINDS_ATOM), rounded_up ? "⌉" : "⌋"));
}

static const Part *
join (Reader *reader, const Operator *sign, const Part *left, const Part *right)
{
  gboolean is_factor = sign->level == BINDS_PRODUCT;
  Part *part;

  if (sign->shown == NULL)
    return divide (reader, left, right);
  part = make (reader, sign->binding,
               ds_arena_printf (reader->arena, "%s%s%s", enclose (reader, left, sign->level), sign->shown,
                                enclose (reader, right, is_factor ? BINDS_ATOM : sign->level + 1)));
  if (*sign->written == '+')
    *part = (Part){ part->text, BINDS_SUM, left, right };
  return part;
}

static const Operator *
take_operator (Reader *reader, Binding level)
{
  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (operators[i].level == level && take (reader, operators[i].written))
      return &operators[i];
  return NULL;
}

static const Part *
read_level (Reader *reader, Binding level)
{
  const Part *part;

  if (level == BINDS_ATOM)
    return read_atom (reader);
  if (level == BINDS_NOT && take (reader, "not"))
    return make (reader, BINDS_NOT,
                 ds_arena_printf (reader->arena, "not %s",
                                  enclose (reader, read_level (reader, level + 1), BINDS_ATOM)));
  part = read_level (reader, level + 1);
  for (const Operator *sign; (sign = take_operator (reader, level)) != NULL;)
    part = join (reader, sign, part, read_level (reader, level + 1));
  return part;
}

static const Part *
read_choice (Reader *reader)
{
  const Part *part;

  reader->failed |= ++reader->depth > DEEPEST;
  part = read_level (reader, BINDS_OR);
  if (take (reader, "if"))
    {
      const char *condition = enclose (reader, read_level (reader, BINDS_OR), BINDS_OR);

      expect (reader, "else");
      part = make (reader, BINDS_CHOICE,
                   ds_arena_printf (reader->arena, "%s if %s else %s", enclose (reader, part, BINDS_OR),
                                    condition, reader->failed ? "" : read_choice (reader)->text));
    }
  reader->depth--;
  return part;
}

/* NULL if it is no formula. */
static char *
read_formula (const char *formula, GPtrArray *names)
{
  g_autoptr (DsArena) arena = ds_arena_new ();
  Reader reader = { arena, formula, .failed = strlen (formula) > LONGEST, .names = names };
  const Part *part = read_choice (&reader);

  return reader.failed || *reader.at != '\0' ? NULL : g_strdup (part->text);
}

char *
ds_formula_typeset (const char *formula)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  char *text;

  g_return_val_if_fail (formula != NULL, NULL);
  text = read_formula (formula, names);
  return text ? text : g_strdup (formula);
}

char **
ds_formula_list_names (const char *formula)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *text = NULL;

  g_return_val_if_fail (formula != NULL, NULL);
  text = read_formula (formula, names);
  if (text == NULL)
    g_ptr_array_set_size (names, 0);
  g_ptr_array_add (names, NULL);
  return (char **) g_ptr_array_free (g_steal_pointer (&names), FALSE);
}
