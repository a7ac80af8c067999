/* Profiles. What is printed is read back by the rules that each tool's source follows. */
#include "check.h"
#include "expect.h"

#define TEXT_MODEL                                                                                           \
  "input ids: int64[batch,seq]; input t: float[]; const p: float[1,512]; "                                   \
  "y = Add(Cast<to=1>(ids), Slice(p, {0}, Shape<start=1>(ids), {1})); z = TopK(y, {1}); output z; output t;"
#define IMAGE_MODEL "input x: float[1,3,height,16]; y = SpaceToDepth<blocksize=8>(x);"

/* The flags and then each warning, or the error after "refused" or "bad". */
static char *
ask (const char *sketch, const char *flags, const char *ranges, DsProfileFormat format)
{
  g_autoptr (DsModel) model = sketch_model (sketch);
  g_autoptr (DsEdits) edits = parse_edits (flags);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = g_strsplit (ranges, " ", -1);
  g_autoptr (DsProfile) profile = ds_profile_new (model, edits, (const char *const *) words, NULL, &error);
  g_auto (GStrv) warnings = NULL;
  g_autofree char *line = profile ? ds_profile_format (profile, format, &warnings, &error) : NULL;

  if (!line)
    return g_strdup_printf ("%s: %s", error->code == DS_ERROR_REFUSED ? "refused" : "bad", error->message);

  g_autofree char *said = g_strjoinv ("\n", warnings);

  return g_strconcat (line, "\n", said, NULL);
}

/* `pattern` is a glob. */
static void
check_as (DsProfileFormat format, const char *sketch, const char *flags, const char *ranges,
          const char *pattern)
{
  g_autofree char *answer = ask (sketch, flags, ranges, format);

  if (!g_pattern_match_simple (pattern, answer))
    {
      g_test_message ("%s\nexpected %s\nand got %s", ranges, pattern, answer);
      g_test_fail ();
    }
}

static void
check_profile (const char *sketch, const char *flags, const char *ranges, const char *pattern)
{
  check_as (DS_PROFILE_TRTEXEC, sketch, flags, ranges, pattern);
}

TEST (each_format)
{
  const char *ranges = "batch=1:4:8 seq=1:128:512";

  check_profile (
      TEXT_MODEL, NULL, ranges,
      "--minShapes=ids:1x1,t:scalar --optShapes=ids:4x128,t:scalar --maxShapes=ids:8x512,t:scalar\n");
  check_as (
      DS_PROFILE_POLYGRAPHY, TEXT_MODEL, NULL, ranges,
      "--trt-min-shapes ids:[1,1] t:[] --trt-opt-shapes ids:[4,128] t:[] --trt-max-shapes ids:[8,512] t:[]\n");
  check_as (
      DS_PROFILE_ORT, TEXT_MODEL, NULL, ranges,
      "trt_profile_min_shapes=ids:1x1 trt_profile_opt_shapes=ids:4x128 trt_profile_max_shapes=ids:8x512\n*scalar*“t”*");
}

/* The name of the first input, as the tool would read it from the shell's words. */
static char *
read_first_name (const char *line, DsProfileFormat format)
{
  g_auto (GStrv) words = NULL;

  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
  if (format == DS_PROFILE_POLYGRAPHY)
    return *words[1] == '-' ? NULL : g_strndup (words[1], strrchr (words[1], ':') - words[1]);

  g_auto (GStrv) entries = g_strsplit (strchr (words[0], '=') + 1, ",", -1);
  const char *colon = format == DS_PROFILE_ORT ? strchr (entries[0], ':') : strrchr (entries[0], ':');

  if (!colon || (format == DS_PROFILE_TRTEXEC && strchr (entries[0], '\'')))
    return NULL;
  return g_strndup (entries[0], colon - entries[0]);
}

TEST (a_name_reaches_the_tool_whole_or_is_refused)
{
  static const struct
  {
    const char *name;
    gboolean is_read[3];
  } names[] = {
    { "input:0", { TRUE, TRUE, FALSE } }, { "a b;$(c)*", { TRUE, TRUE, TRUE } },
    { "a=é", { TRUE, TRUE, TRUE } },      { "a,b", { FALSE, TRUE, FALSE } },
    { "it's", { FALSE, TRUE, TRUE } },    { "-x", { TRUE, FALSE, TRUE } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    for (DsProfileFormat format = 0; format <= DS_PROFILE_ORT; format++)
      {
        g_autofree char *sketch =
            g_strdup_printf ("input \"%s\": float[N,3]; y = Relu(\"%s\");", names[i].name, names[i].name);
        g_autofree char *answer = ask (sketch, NULL, "N=1:2:3", format);
        g_autofree char *read = names[i].is_read[format] ? read_first_name (answer, format) : NULL;

        if (names[i].is_read[format])
          g_assert_cmpstr (read, ==, names[i].name);
        else
          g_assert_true (g_pattern_match_simple ("bad: *--rename*", answer));
      }
}

TEST (bad_and_missing_ranges)
{
  check_profile (TEXT_MODEL, NULL, "batch=1:4:8", "bad: seq has no range*");
  check_profile (TEXT_MODEL, NULL, "batch=1:4:8 sq=1:2:3", "bad: *“sq”*“seq”*");
  check_profile (TEXT_MODEL, NULL, "batch=1:4 seq=1", "bad: “batch=1:4” is not*");
  check_profile (TEXT_MODEL, NULL, "batch=4:2:8 seq=1", "bad: *must not fall*");
  check_profile (TEXT_MODEL, NULL, "batch=-1:2:8 seq=1", "bad: *0 or more*");
  check_profile (TEXT_MODEL, NULL, "batch=1,seq=1 batch=2", "bad: *twice*");
  check_profile ("input x: float; y = Relu(x);", NULL, "", "bad: The rank of “x”*");
}

TEST (dims_that_follow_need_no_range)
{
  const char *cache =
      "input ids: float[seq]; input kv: float[past]; input mask: float[total]; y = Concat<axis=0>(ids, kv, mask);";
  const char *sum = "--assume 'total == past + seq'";

  check_profile (
      cache, sum, "seq=1:2:3 past=0:10:20",
      "--minShapes=ids:1,kv:0,mask:1 --optShapes=ids:2,kv:10,mask:12 --maxShapes=ids:3,kv:20,mask:23\n");
  check_profile (cache, sum, "seq=1:2:3 past=0:10:20 total=1:12:23", "--minShapes=*mask:23\n");
  check_profile (cache, sum, "seq=1:2:3 past=0:10:20 total=1:12:24", "refused: At MAX*");
  check_profile (cache, sum, "seq=1:2:30 total=20:25:31", "refused: *“kv” falls*");
  check_profile ("MatMul(float[2,K], float[L,3])", NULL, "K=1:2:3", "*--maxShapes=in0:2x3,in1:3x3\n");
  check_profile (TEXT_MODEL, "--set batch=2", "seq=1:2:3", "*--maxShapes=ids:2x3,*");
}

TEST (a_point_that_fails_names_the_node_and_the_nearest_sizes)
{
  check_profile (TEXT_MODEL, NULL, "batch=1 seq=1:128:600",
                 "refused: At MAX: /y *seq <= 512*nearest*seq=512.");
  check_profile (IMAGE_MODEL, NULL, "height=8:60:64", "refused: At OPT: /y *height=56 or height=64.");
}

TEST (warnings)
{
  check_profile (IMAGE_MODEL, NULL, "height=8:32:64",
                 "--min*\nSome sizes inside the range fail.*height % 8 == 0*");
  check_profile (IMAGE_MODEL, NULL, "height=32", "--min*x16\n");
  check_profile ("input x: float[N,1]; y = MatMul(x, Transpose(x));", NULL, "N=1:2:46340", "--min*x1\n");
  check_profile ("input x: float[N,1]; y = MatMul(x, Transpose(x));", NULL, "N=1:2:46341", "*“y”*2^31*");
  check_profile ("y = NonZero(float[N]);", NULL, "N=1:2:3", "*/y (NonZero)*data*");
  check_profile ("y = com.acme::Mine(float[N]);", NULL, "N=1:2:3", "*/y (Mine)*unknown*");
}

TEST (inputs_that_steer_take_values)
{
  const char *sized =
      "input x: float[N,6]; input size: int64[2]; input label: int64[1]; y = Reshape(x, size); z = Neg(label); output y; output z;";
  const char *joined = "input h: int64[1]; input w: int64[1]; y = ConstantOfShape(Concat<axis=0>(h, w));";

  check_profile (sized, NULL, "N=1:2:4", "bad: *“size”*values*");
  check_profile (sized, NULL, "N=1:2:4 size=1:2:3", "bad: *holds 2 values*");
  check_profile (sized, NULL, "N=1:2:4 size=2x3:[4,3]:4x6",
                 "--minShapes=x:1x6,size:2x3,label:1 *--maxShapes=x:4x6,size:4x6,label:1\n");
  check_profile (sized, NULL, "N=1:2:4 size=2x3:4x3:5x6", "refused: At MAX: /y *");
  check_profile (sized, "--value size=[-1,3]", "N=1:2:4", "--minShapes=x:1x6,label:1 *");
  check_profile (joined, NULL, "h=1:2:3", "bad: *“w”*");
  check_profile (joined, NULL, "h=1:2:3 w=7", "--minShapes=h:1,w:7 *");
}

TEST (a_trip_count_steers)
{
  const char *loop =
      "input x: float[N]; input t: int64[]; y = Loop<body=graph { input i: int64[]; input c: bool[]; "
      "d = Identity(c); each = Relu(x); output d; output each; }>(Add(t, 1), true);";

  check_profile (loop, NULL, "N=2", "bad: *“t”*values*");
  check_profile (loop, NULL, "N=2 t=1:2:3", "--minShapes=x:2,t:1 --optShapes=x:2,t:2 --maxShapes=x:2,t:3\n");
}

TEST (a_few_integers_steer_at_any_rank)
{
  const char *padded = "input x: float[N]; input e: int64[1,2]; y = Pad(x, Reshape(e, {-1}));";
  const char *sliced =
      "input x: float[N]; input a: int64[1]; input b: int64[1,1]; y = Slice(x, a, Reshape(b, {1}));";
  const char *masked =
      "input x: float[N]; input m: int64[1,128]; y = Slice(x, {0}, ReduceSum<keepdims=0>(m, {1}));";

  check_profile (padded, NULL, "N=4", "bad: *“e”*values*");
  check_profile (padded, NULL, "N=4 e=0x1:1x1:2x3", "--minShapes=x:4,e:0x1 *--maxShapes=x:4,e:2x3\n");
  check_profile (sliced, NULL, "N=4 a=0 b=1:2:3", "*--maxShapes=x:4,a:0,b:3\n");
  check_profile (masked, NULL, "N=4", "--minShapes=x:4,m:1x128 *data*");
}

TEST (a_suggested_range_is_quoted_for_a_shell)
{
  check_profile ("input \"$(id)\": int64[1]; y = ConstantOfShape(\"$(id)\");", NULL, "",
                 "*: '$(id)'=MIN:OPT:MAX*");
  check_profile ("input x: float[\"a,b\"]; y = Relu(x);", NULL, "", "*such as *\\*a,b*\\*=1:8:64.");
}

TEST (shape_takes_the_lists_of_those_tools)
{
  const char *model =
      "input \"p.0\": float[?,?]; input \"p.1\": float[?,?]; input \"p.n\": float[?]; input b: float; "
      "output \"p.0\"; output \"p.1\"; output \"p.n\"; output b;";
  const char *expected = "float[2,3]; float[2,3]; float[4]; float[]";

  check_edited (model, "--shape b:,p.0:2x3,p.1:2x3,p.n:4", expected);
  check_edited (model, "--shape 'p.*:2x3,p.n:4,b:'", expected);
  check_edited (model, "--shape '*:2x3,p.n:4,b:scalar'", expected);
  check_edited (model, "--shape 'p.0:[2, 3] p.1:[2,3]  p.n:[4] b:[]'", expected);
}
