//! What the JDK's types hold, and what their methods give.

use std::sync::LazyLock;

use almanac_resolve::Effect::{self, Named};
use almanac_resolve::LibraryType::{self, Lambda, Of};
use almanac_resolve::facts::Shape::{self, Callable, Guard, List, Map, Optional, Stream, Tuple};
use rustc_hash::FxHashMap;

use crate::library::{Members, types};

const TYPES: &[(&str, LibraryType)] = &[
    (
        "[?] Iterable Collection List ArrayList LinkedList Vector Stack CopyOnWriteArrayList Set HashSet \
         LinkedHashSet SortedSet NavigableSet TreeSet EnumSet CopyOnWriteArraySet Queue Deque \
         ArrayDeque PriorityQueue BlockingQueue BlockingDeque LinkedBlockingQueue \
         LinkedBlockingDeque ArrayBlockingQueue ConcurrentLinkedQueue ConcurrentLinkedDeque \
         AbstractCollection AbstractList AbstractSet AbstractQueue SequencedCollection \
         ServiceLoader ImmutableCollection ImmutableList ImmutableSet ImmutableSortedSet",
        Of(List),
    ),
    ("Stream Iterator ListIterator Enumeration", Of(Stream)),
    (
        "Map HashMap LinkedHashMap SortedMap NavigableMap TreeMap EnumMap IdentityHashMap \
         WeakHashMap Hashtable ConcurrentMap ConcurrentHashMap ConcurrentNavigableMap \
         ConcurrentSkipListMap AbstractMap ImmutableMap ImmutableSortedMap",
        Of(Map),
    ),
    ("Entry SimpleEntry SimpleImmutableEntry", Of(Tuple)),
    ("Optional CompletableFuture CompletionStage", Of(Optional)),
    (
        "Class Constructor AtomicReference ThreadLocal InheritableThreadLocal WeakReference \
         SoftReference Future FutureTask ListenableFuture KClass Lazy",
        Of(Guard),
    ),
    ("Function BiFunction Supplier Callable", Lambda { gives: true, repeats: false }),
    (
        "Consumer BiConsumer Predicate BiPredicate ToIntFunction ToLongFunction ToDoubleFunction \
         ToIntBiFunction ToLongBiFunction ToDoubleBiFunction",
        Lambda { gives: false, repeats: false },
    ),
    ("BinaryOperator", Lambda { gives: true, repeats: true }),
    ("Comparator", Lambda { gives: false, repeats: true }),
];

const SEQUENCES: &[Shape] = &[List, Stream];

const METHODS: &[(&[Shape], &str, Effect)] = &[
    (
        SEQUENCES,
        "get getFirst getLast first last next previous nextElement poll pollFirst pollLast pop \
         take remove removeFirst removeLast element elementAt firstElement lastElement set \
         peekFirst peekLast floor ceiling higher lower",
        Effect::Element,
    ),
    (&[List], "peek", Effect::Element),
    (&[Stream], "peek", Effect::Same),
    (
        SEQUENCES,
        "filter sorted distinct limit skip parallel sequential takeWhile dropWhile subList \
         reversed headSet tailSet subSet descendingSet clone",
        Effect::Same,
    ),
    (
        &[List, Stream, Optional],
        "stream parallelStream iterator listIterator descendingIterator",
        Effect::Collect(Stream),
    ),
    (SEQUENCES, "toList toArray asList", Effect::Collect(List)),
    (SEQUENCES, "findFirst findAny min max", Effect::Collect(Optional)),
    (SEQUENCES, "collect", Effect::Fill),
    (SEQUENCES, "reduce mapToObj mapMulti", Effect::Opaque),
    (&[Stream, Optional], "map thenApply thenApplyAsync", Effect::Map),
    (&[Stream, Optional], "flatMap thenCompose thenComposeAsync", Effect::FlatMap),
    (&[Optional], "get orElse orElseGet orElseThrow join getNow", Effect::Element),
    (&[Optional], "filter or whenComplete exceptionally toCompletableFuture", Effect::Same),
    (&[Guard], "get getAndSet updateAndGet getAndUpdate cast newInstance", Effect::Element),
    (&[Guard], "getConstructor getDeclaredConstructor", Effect::Same),
    (&[Guard], "getEnumConstants", Effect::Collect(List)),
    (&[Guard], "getSuperclass getComponentType getDeclaringClass", Named("Class")),
    (&[Guard], "getGenericSuperclass", Named("Type")),
    (&[Guard], "getName getSimpleName getCanonicalName getTypeName", Named("String")),
    (
        &[Map],
        "get getOrDefault put putIfAbsent remove replace compute computeIfAbsent \
         computeIfPresent merge",
        Effect::Value,
    ),
    (&[Map], "values", Effect::Values(List)),
    (&[Map], "keySet navigableKeySet", Effect::Keys),
    (&[Map], "entrySet", Effect::Entries),
    (&[Map], "firstEntry lastEntry floorEntry ceilingEntry pollFirstEntry", Effect::Element),
    (&[Map], "headMap tailMap subMap descendingMap", Effect::Same),
    (&[Tuple], "getKey", Effect::First),
    (&[Tuple], "getValue setValue", Effect::Second),
    (&[Callable], "apply get call invoke", Effect::Element),
    (&[List, Map], "size length indexOf lastIndexOf", Named("int")),
    (&[Stream], "count", Named("long")),
    (
        &[List, Stream, Map, Optional, Callable],
        "isEmpty isPresent contains containsKey containsValue hasNext anyMatch allMatch noneMatch \
         test",
        Named("boolean"),
    ),
];

/// Those of `Object`.
const UNIVERSAL: &[(&str, Effect)] = &[
    ("toString", Named("String")),
    ("equals", Named("boolean")),
    ("hashCode", Named("int")),
    ("getClass", Named("Class")),
    ("wait notify notifyAll", Effect::Plain),
];

const TEXTS: &str = "String StringBuilder StringBuffer CharSequence";
const NUMBERS: &str = "Number Integer Long Double Float Short Byte BigDecimal BigInteger";

/// By the types that have them. A static one's subject is its first argument.
const FUNCTIONS: &[(&str, &str, Effect)] = &[
    ("Objects", "requireNonNull requireNonNullElse", Effect::Same),
    ("Preconditions", "checkNotNull", Effect::Same),
    (
        "Collections",
        "unmodifiableList unmodifiableSet unmodifiableMap unmodifiableCollection synchronizedList \
         synchronizedSet synchronizedMap",
        Effect::Same,
    ),
    ("Arrays", "copyOf copyOfRange", Effect::Same),
    ("Map ImmutableMap", "copyOf", Effect::Same),
    ("List Set EnumSet ImmutableList ImmutableSet", "copyOf", Effect::Collect(List)),
    ("List Set EnumSet ImmutableList ImmutableSet", "of", Effect::Wrap(List)),
    ("Collections", "singleton singletonList", Effect::Wrap(List)),
    ("Collections", "emptyList emptySet", Effect::Empty(List)),
    ("Collections", "emptyMap singletonMap", Effect::Empty(Map)),
    ("Collections", "min max", Effect::Element),
    ("Iterables", "getOnlyElement getFirst getLast get", Effect::Element),
    ("Arrays", "asList", Effect::Gather(List)),
    ("Lists Sets", "newArrayList newHashSet", Effect::Gather(List)),
    ("Arrays", "stream", Effect::Collect(Stream)),
    ("Stream", "of ofNullable", Effect::Gather(Stream)),
    ("Stream", "concat", Effect::Same),
    ("Optional", "of ofNullable", Effect::Wrap(Optional)),
    ("CompletableFuture", "completedFuture", Effect::Wrap(Optional)),
    ("ServiceLoader", "load", Effect::Collect(List)),
    ("EnumSet", "allOf noneOf", Effect::Collect(List)),
    (
        "Collectors",
        "toList toSet toCollection toUnmodifiableList toUnmodifiableSet",
        Effect::Empty(List),
    ),
    ("Collectors", "joining", Named("String")),
    ("Mockito", "mock", Effect::Element),
    ("Mockito", "spy verify", Effect::Same),
    ("Assertions Assert", "assertThrows assertInstanceOf", Effect::Element),
    (
        "String",
        "valueOf format formatted join substring trim strip toLowerCase toUpperCase replace \
         replaceAll replaceFirst concat repeat intern",
        Named("String"),
    ),
    (TEXTS, "length indexOf lastIndexOf codePointAt compareTo", Named("int")),
    (TEXTS, "charAt", Named("char")),
    (
        TEXTS,
        "isEmpty isBlank contains startsWith endsWith matches equalsIgnoreCase",
        Named("boolean"),
    ),
    ("StringBuilder", "append insert delete reverse appendCodePoint", Named("StringBuilder")),
    ("StringBuilder StringBuffer", "substring", Named("String")),
    ("Throwable Exception RuntimeException IOException", "getMessage", Named("String")),
    ("Throwable Exception RuntimeException IOException", "getCause", Named("Throwable")),
    ("File Field Method", "getName getPath getAbsolutePath", Named("String")),
    ("Field", "getGenericType", Named("Type")),
    ("Field", "getType", Named("Class")),
    ("File", "toPath", Named("Path")),
    ("Path", "toFile", Named("File")),
    ("Path Paths", "of get resolve getParent", Named("Path")),
    ("Pattern", "compile", Named("Pattern")),
    ("Pattern", "matcher", Named("Matcher")),
    ("Matcher", "group replaceAll", Named("String")),
    ("Charset", "name displayName", Named("String")),
    ("Charset", "forName", Named("Charset")),
    ("StandardCharsets", "UTF_8 UTF_16 US_ASCII ISO_8859_1", Named("Charset")),
    ("System", "currentTimeMillis nanoTime", Named("long")),
    ("System", "getProperty getenv lineSeparator", Named("String")),
    (NUMBERS, "intValue", Named("int")),
    (NUMBERS, "longValue", Named("long")),
    (NUMBERS, "doubleValue", Named("double")),
    (NUMBERS, "floatValue", Named("float")),
    (NUMBERS, "shortValue", Named("short")),
    (NUMBERS, "byteValue", Named("byte")),
    ("AtomicInteger AtomicIntegerArray", "get incrementAndGet getAndIncrement", Named("int")),
    ("AtomicLong AtomicLongArray", "get incrementAndGet getAndIncrement", Named("long")),
    ("AtomicBoolean", "get", Named("boolean")),
    ("Duration", "ZERO ofNanos ofMillis ofSeconds ofMinutes ofHours ofDays", Named("Duration")),
    ("Duration", "toMillis toNanos getSeconds", Named("long")),
    ("Integer", "parseInt MAX_VALUE MIN_VALUE", Named("int")),
    ("Integer", "valueOf", Named("Integer")),
    ("Long", "parseLong MAX_VALUE MIN_VALUE", Named("long")),
    ("Long", "valueOf", Named("Long")),
    (
        "Double",
        "parseDouble MAX_VALUE MIN_VALUE NaN POSITIVE_INFINITY NEGATIVE_INFINITY",
        Named("double"),
    ),
    ("Double", "valueOf", Named("Double")),
    (
        "Float",
        "parseFloat MAX_VALUE MIN_VALUE NaN POSITIVE_INFINITY NEGATIVE_INFINITY",
        Named("float"),
    ),
    ("Float", "valueOf", Named("Float")),
    ("Boolean", "parseBoolean booleanValue", Named("boolean")),
    ("Boolean", "valueOf TRUE FALSE", Named("Boolean")),
    ("BigDecimal", "valueOf ZERO ONE TEN add subtract multiply divide", Named("BigDecimal")),
    ("BigInteger", "valueOf ZERO ONE TEN add subtract multiply divide", Named("BigInteger")),
    ("Math", "min max abs", Effect::Same),
    ("Math", "PI E sqrt pow floor ceil random", Named("double")),
];

pub(super) fn kind_of(name: &str) -> Option<LibraryType> {
    static BY_NAME: LazyLock<FxHashMap<&str, LibraryType>> = LazyLock::new(|| types(TYPES));
    BY_NAME.get(name).copied()
}

pub(super) fn method(shape: Option<Shape>, name: &str) -> Option<Effect> {
    static MEMBERS: LazyLock<Members<Option<Shape>>> =
        LazyLock::new(|| Members::of_shapes(METHODS, UNIVERSAL));
    MEMBERS.get(shape, name)
}

pub(super) fn function(owner: &str, name: &str) -> Option<Effect> {
    static MEMBERS: LazyLock<Members<&str>> = LazyLock::new(|| Members::of_types(FUNCTIONS));
    MEMBERS.get(owner, name).or_else(|| method(None, name))
}
