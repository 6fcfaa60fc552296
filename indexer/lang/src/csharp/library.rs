//! What .NET's types hold, and what their members give.

use std::sync::LazyLock;

use almanac_resolve::Effect::{self, Named, Property};
use almanac_resolve::LibraryType::{self, Argument, Lambda, Of};
use almanac_resolve::facts::Shape::{self, Callable, Guard, List, Map, Optional, Stream, Tuple};
use rustc_hash::FxHashMap;

use super::conversions::{AWAITABLE, COLLECTION, MATRIX};
use crate::library::{Members, types};

const TYPES: &[(&str, LibraryType)] = &[
    (
        "IEnumerable ICollection IList List IReadOnlyCollection IReadOnlyList ReadOnlyCollection Collection \
      ObservableCollection LinkedList ISet IReadOnlySet HashSet SortedSet FrozenSet Queue Stack ConcurrentQueue \
      ConcurrentStack ConcurrentBag BlockingCollection ImmutableArray ImmutableList IImmutableList ImmutableHashSet \
      Span ReadOnlySpan Memory ReadOnlyMemory ArraySegment IQueryable IOrderedQueryable IOrderedEnumerable \
      IAsyncEnumerable DbSet",
        Of(List),
    ),
    (COLLECTION, Of(List)),
    (MATRIX, Of(List)),
    ("IEnumerator IAsyncEnumerator", Of(Stream)),
    (
        "Dictionary IDictionary IReadOnlyDictionary ReadOnlyDictionary SortedDictionary SortedList ConcurrentDictionary \
      ImmutableDictionary IImmutableDictionary FrozenDictionary ConditionalWeakTable",
        Of(Map),
    ),
    ("KeyValuePair Tuple ValueTuple", Of(Tuple)),
    ("Task ValueTask", Of(Optional)),
    (AWAITABLE, Of(Optional)),
    (
        "Lazy AsyncLocal ThreadLocal WeakReference StrongBox TaskCompletionSource IOptions IOptionsSnapshot \
      IOptionsMonitor ActionResult Mock EntityEntry",
        Of(Guard),
    ),
    ("Func Converter", Lambda { gives: true, repeats: false }),
    ("Predicate", Lambda { gives: false, repeats: false }),
    ("Comparison", Lambda { gives: false, repeats: true }),
    ("Action", LibraryType::Procedure),
    ("Nullable Expression", Argument(0)),
];

const STRING: Effect = Named("String");
const INT: Effect = Named("Int32");
const BOOL: Effect = Named("Boolean");
const SEQUENCES: &[Shape] = &[List, Stream, Map];

const METHODS: &[(&[Shape], &str, Effect)] = &[
    (
        SEQUENCES,
        "First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt ElementAtOrDefault Find FindLast \
      MinBy MaxBy Peek Pop Dequeue",
        Effect::Element,
    ),
    (
        &[List],
        "FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync LastAsync LastOrDefaultAsync FindAsync",
        Effect::Collect(Optional),
    ),
    (&[List], "ToListAsync ToArrayAsync", Effect::Wrap(Optional)),
    (
        SEQUENCES,
        "Where OrderBy OrderByDescending ThenBy ThenByDescending Order Distinct DistinctBy Skip SkipLast SkipWhile Take \
      TakeLast TakeWhile Reverse Concat Union Except Intersect Append Prepend DefaultIfEmpty AsEnumerable AsQueryable \
      AsParallel AsNoTracking AsSplitQuery Include ThenInclude FindAll GetRange ToList ToArray ToHashSet \
      ToImmutableArray ToImmutableList AsSpan Slice WithCancellation",
        Effect::Collect(List),
    ),
    (SEQUENCES, "GetEnumerator GetAsyncEnumerator", Effect::Collect(Stream)),
    (SEQUENCES, "Select ConvertAll", Effect::Map),
    (SEQUENCES, "SelectMany", Effect::FlatMap),
    (SEQUENCES, "GroupBy Chunk ToLookup", Effect::Wrap(List)),
    (
        SEQUENCES,
        "Aggregate Join GroupJoin Zip Min Max ToDictionary ToImmutableDictionary ToFrozenDictionary",
        Effect::Opaque,
    ),
    (
        SEQUENCES,
        "Any All Contains ContainsKey Exists SequenceEqual TryGetValue TryAdd TryRemove MoveNext",
        BOOL,
    ),
    (SEQUENCES, "IndexOf FindIndex", INT),
    // `Count` is a method too.
    (SEQUENCES, "Count Length", INT),
    (&[List], "Span", Property(&Effect::Same)),
    (&[Stream], "Current", Property(&Effect::Element)),
    (&[List], "AddRange Clear Enqueue Push Insert ForEach", Effect::Nothing),
    (&[List, Map, Optional], "ConfigureAwait AsTask GetAwaiter WaitAsync AsReadOnly", Effect::Same),
    (&[Map], "GetValueOrDefault GetOrAdd AddOrUpdate", Effect::Value),
    (&[Map], "Values", Property(&Effect::Values(List))),
    (&[Map], "Keys", Property(&Effect::Keys)),
    (&[Optional], "GetResult", Effect::Element),
    (&[Optional], "Result", Property(&Effect::Element)),
    (&[Guard], "Value CurrentValue Object Entity Target", Property(&Effect::Element)),
    (&[Guard], "Get", Effect::Element),
    (&[Guard], "Task", Property(&Effect::Collect(Optional))),
    (&[Callable], "Invoke", Effect::Element),
    (&[Callable], "Compile", Effect::Same),
];

/// Those of `object`, and of a struct with a `?`.
const UNIVERSAL: &[(&str, Effect)] = &[
    ("ToString", STRING),
    ("Equals ReferenceEquals", BOOL),
    ("GetHashCode", INT),
    ("GetType", Named("Type")),
    ("HasValue", Property(&BOOL)),
    ("Value", Property(&Effect::Same)),
    ("GetValueOrDefault MemberwiseClone", Effect::Same),
];

const HANDLERS: &str = "Controller ControllerBase PageModel ViewComponent HttpContext";
const MOMENTS: &str = "DateTime DateTimeOffset";

/// By the types that have them. A static one's subject is its first argument.
const FUNCTIONS: &[(&str, &str, Effect)] = &[
    ("Task ValueTask", "FromResult", Effect::Wrap(Optional)),
    ("Task ValueTask", "CompletedTask", Property(&Named("Task"))),
    ("Task", "Delay", Named("Task")),
    ("Task", "Run WhenAll WhenAny", Effect::Opaque),
    ("Enumerable Array", "Empty Range", Effect::Empty(List)),
    ("Enumerable ImmutableArray ImmutableList", "Repeat Create", Effect::Wrap(List)),
    ("Assert", "Single", Effect::Element),
    ("Volatile Interlocked", "Read Exchange CompareExchange", Effect::Same),
    ("Math", "Min Max Abs Clamp Round", Effect::Same),
    ("Math", "Pow Sqrt", Named("Double")),
    ("Console Debug Trace", "Write WriteLine", Effect::Nothing),
    (
        "String",
        "Format Join Concat Substring Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant Replace \
      Remove Insert PadLeft PadRight",
        STRING,
    ),
    ("String", "Empty", Property(&STRING)),
    ("String StringBuilder", "Length", Property(&INT)),
    ("String", "IndexOf LastIndexOf Compare CompareTo", INT),
    ("String", "Contains StartsWith EndsWith IsNullOrEmpty IsNullOrWhiteSpace", BOOL),
    ("String", "AsSpan", Named("ReadOnlySpan")),
    ("StringBuilder", "Append AppendLine AppendFormat Clear", Named("StringBuilder")),
    (
        "Path",
        "Combine Join GetFileName GetFileNameWithoutExtension GetDirectoryName GetExtension GetFullPath GetTempPath",
        STRING,
    ),
    ("File", "ReadAllText", STRING),
    ("Environment", "NewLine", Property(&STRING)),
    ("Exception", "Message StackTrace", Property(&STRING)),
    ("Exception", "InnerException", Property(&Named("Exception"))),
    ("Type MemberInfo MethodInfo PropertyInfo FieldInfo", "Name FullName", Property(&STRING)),
    ("PropertyInfo FieldInfo", "PropertyType FieldType", Property(&Named("Type"))),
    ("PropertyInfo FieldInfo", "GetValue", Named("Object")),
    (HANDLERS, "User", Property(&Named("ClaimsPrincipal"))),
    (HANDLERS, "Request", Property(&Named("HttpRequest"))),
    (HANDLERS, "Response", Property(&Named("HttpResponse"))),
    (HANDLERS, "Url", Property(&Named("IUrlHelper"))),
    ("Console", "Out Error", Property(&Named("TextWriter"))),
    (
        "CultureInfo",
        "InvariantCulture CurrentCulture CurrentUICulture",
        Property(&Named("CultureInfo")),
    ),
    (
        "CancellationToken CancellationTokenSource",
        "None Token",
        Property(&Named("CancellationToken")),
    ),
    ("Guid", "NewGuid Parse", Named("Guid")),
    ("Guid", "Empty", Property(&Named("Guid"))),
    ("DateTime", "Now UtcNow Today MinValue MaxValue Date", Property(&Named("DateTime"))),
    (
        "DateTime",
        "Parse Add AddDays AddHours AddMinutes AddSeconds AddYears ToUniversalTime ToLocalTime",
        Named("DateTime"),
    ),
    ("DateTimeOffset", "Now UtcNow MinValue MaxValue", Property(&Named("DateTimeOffset"))),
    ("DateTimeOffset", "Parse Add AddDays AddHours AddMinutes AddSeconds", Named("DateTimeOffset")),
    (MOMENTS, "Year Month Day Hour Minute Second", Property(&INT)),
    (
        "TimeSpan",
        "FromDays FromHours FromMinutes FromSeconds FromMilliseconds FromTicks Parse",
        Named("TimeSpan"),
    ),
    (
        "TimeSpan Timeout Stopwatch",
        "Zero MinValue MaxValue InfiniteTimeSpan Elapsed",
        Property(&Named("TimeSpan")),
    ),
    ("Int32 Convert", "Parse ToInt32", INT),
    ("Int32", "MinValue MaxValue", Property(&INT)),
    ("Int64", "MinValue MaxValue", Property(&Named("Int64"))),
    (
        "Double",
        "MinValue MaxValue NaN PositiveInfinity NegativeInfinity",
        Property(&Named("Double")),
    ),
];

/// The methods that take no callback. Most put an item of their collection in an `out` argument.
pub(super) const HANDING_OUT: &[&str] = &[
    "Add",
    "TryGetValue",
    "TryRemove",
    "Remove",
    "TryDequeue",
    "TryPeek",
    "TryPop",
    "TryTake",
    "TryGetTarget",
];

/// What a library's method makes of its one type argument.
#[derive(Clone, Copy)]
pub(super) enum Yields {
    Itself,
    Inside(&'static str),
}

pub(super) fn yields(method: &str) -> Option<Yields> {
    Some(match method {
        "GetService"
        | "GetRequiredService"
        | "GetKeyedService"
        | "GetRequiredKeyedService"
        | "CreateInstance"
        | "Resolve"
        | "Deserialize"
        | "DeserializeObject"
        | "Map"
        | "Get"
        | "GetValue"
        | "GetCustomAttribute"
        | "IsType"
        | "IsAssignableFrom"
        | "Throws"
        | "ThrowsAny"
        | "IsAny"
        | "For"
        | "Of"
        | "Fake" => Yields::Itself,
        "Cast" | "OfType" | "Empty" | "Set" | "GetServices" | "GetCustomAttributes" => {
            Yields::Inside("IEnumerable")
        }
        "DeserializeAsync" | "ReadFromJsonAsync" | "GetFromJsonAsync" | "ThrowsAsync" => {
            Yields::Inside("Task")
        }
        _ => return None,
    })
}

pub(super) fn kind_of(name: &str) -> Option<LibraryType> {
    static BY_NAME: LazyLock<FxHashMap<&str, LibraryType>> = LazyLock::new(|| types(TYPES));
    BY_NAME.get(name).copied()
}

pub(super) fn field(shape: Shape, name: &str) -> Option<usize> {
    match (shape, name) {
        (Tuple, "Key") => Some(0),
        (Tuple, "Value") => Some(1),
        (Tuple, _) => name.strip_prefix("Item")?.parse::<usize>().ok()?.checked_sub(1),
        _ => None,
    }
}

pub(super) fn method(shape: Option<Shape>, name: &str) -> Option<Effect> {
    static MEMBERS: LazyLock<Members<Option<Shape>>> =
        LazyLock::new(|| Members::of_shapes(METHODS, UNIVERSAL));
    // An element's name may have been lost on the way.
    MEMBERS.get(shape, name).or((shape == Some(Tuple)).then_some(Property(&Effect::Opaque)))
}

pub(super) fn function(owner: &str, name: &str) -> Option<Effect> {
    static MEMBERS: LazyLock<Members<&str>> = LazyLock::new(|| Members::of_types(FUNCTIONS));
    let of_any = || method(None, name).filter(|effect| matches!(effect, Named(_)));
    MEMBERS.get(owner, name).or_else(of_any)
}
