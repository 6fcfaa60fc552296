//! Which of the JDK's types may be passed as which.

use std::sync::LazyLock;

use almanac_resolve::facts::Shape;
use almanac_resolve::{ARRAY, Fit, Given, LibraryType};

use super::library;
use crate::library::Hierarchy;

/// Each primitive, its box, and the primitives that it widens to.
const PRIMITIVES: [(&str, &str, &[&str]); 8] = [
    ("boolean", "Boolean", &[]),
    ("double", "Double", &[]),
    ("float", "Float", &["double"]),
    ("long", "Long", &["float", "double"]),
    ("int", "Integer", &["long", "float", "double"]),
    ("char", "Character", &["int", "long", "float", "double"]),
    ("short", "Short", &["int", "long", "float", "double"]),
    ("byte", "Byte", &["short", "int", "long", "float", "double"]),
];

/// Stands for a collection, a stream or an array whose type is written nowhere.
const SOME_SEQUENCE: &str = "[?]";

/// Types, and their direct supertypes. One that is listed on either side has no others.
const SUPERTYPES: &[(&str, &str)] = &[
    ("Object Iterator Enumeration Optional Runnable Function BiFunction Supplier Callable", ""),
    ("Consumer BiConsumer Predicate BiPredicate Comparator Entry Throwable Map Type", ""),
    ("[]", "Cloneable Serializable"),
    // Kotlin's library has the same functions for all of these.
    ("[] Iterable Iterator Enumeration Stream", SOME_SEQUENCE),
    ("KClass", "KClassifier KAnnotatedElement KDeclarationContainer"),
    ("KType", "KAnnotatedElement"),
    ("Lazy Unit Regex UInt ULong", ""),
    ("String", "CharSequence Comparable Serializable"),
    ("StringBuilder StringBuffer", "CharSequence Appendable Comparable Serializable"),
    ("CharBuffer", "Buffer CharSequence Appendable Readable Comparable"),
    ("ByteBuffer", "Buffer Comparable"),
    ("Boolean Character Enum UUID Date Calendar File URI", "Comparable Serializable"),
    ("Integer Long Double Float Short Byte BigDecimal BigInteger", "Number Comparable"),
    ("AtomicInteger AtomicLong", "Number"),
    ("Number URL Pattern Locale TimeZone Throwable BitSet", "Serializable"),
    ("Charset", "Comparable"),
    ("Path", "Comparable Iterable"),
    ("Timestamp", "Date"),
    ("GregorianCalendar", "Calendar"),
    (
        "Instant LocalDate LocalTime LocalDateTime ZonedDateTime OffsetDateTime",
        "Temporal Comparable Serializable",
    ),
    ("Temporal", "TemporalAccessor"),
    ("Duration", "TemporalAmount Comparable Serializable"),
    ("Class", "Type GenericDeclaration Serializable"),
    ("ParameterizedType GenericArrayType WildcardType TypeVariable", "Type"),
    ("Method Constructor", "Executable"),
    ("Executable", "AccessibleObject Member GenericDeclaration"),
    ("Field", "AccessibleObject Member"),
    ("AccessibleObject GenericDeclaration", "AnnotatedElement"),
    ("Collection", "Iterable"),
    ("List Set Queue AbstractCollection ImmutableCollection", "Collection"),
    ("AbstractList", "List AbstractCollection"),
    ("AbstractSet", "Set AbstractCollection"),
    ("ArrayList Vector", "AbstractList RandomAccess Cloneable Serializable"),
    ("LinkedList", "AbstractList Deque Cloneable Serializable"),
    ("CopyOnWriteArrayList", "List RandomAccess Serializable"),
    ("ImmutableList", "List ImmutableCollection"),
    ("ImmutableSet", "Set ImmutableCollection"),
    ("Stack", "Vector"),
    ("HashSet EnumSet", "AbstractSet Cloneable Serializable"),
    ("LinkedHashSet", "HashSet"),
    ("TreeSet", "AbstractSet NavigableSet Serializable"),
    ("NavigableSet", "SortedSet"),
    ("SortedSet", "Set"),
    ("Deque BlockingQueue PriorityQueue", "Queue"),
    ("ArrayDeque", "Deque"),
    ("ListIterator", "Iterator"),
    ("Stream", "BaseStream AutoCloseable"),
    ("AbstractMap SortedMap ConcurrentMap ImmutableMap Hashtable", "Map"),
    ("HashMap EnumMap IdentityHashMap", "AbstractMap Cloneable Serializable"),
    ("LinkedHashMap", "HashMap"),
    ("TreeMap", "AbstractMap NavigableMap Serializable"),
    ("NavigableMap", "SortedMap"),
    ("ConcurrentHashMap", "AbstractMap ConcurrentMap Serializable"),
    ("Properties", "Hashtable"),
    ("UnaryOperator", "Function"),
    ("BinaryOperator", "BiFunction"),
    ("Thread", "Runnable"),
    ("Closeable", "AutoCloseable"),
    ("Reader", "Readable Closeable"),
    ("StringReader BufferedReader InputStreamReader CharArrayReader FilterReader", "Reader"),
    ("FileReader", "InputStreamReader"),
    ("Writer", "Appendable Closeable Flushable"),
    (
        "StringWriter BufferedWriter OutputStreamWriter CharArrayWriter PrintWriter FilterWriter",
        "Writer",
    ),
    ("FileWriter", "OutputStreamWriter"),
    ("InputStream", "Closeable"),
    ("ByteArrayInputStream FileInputStream FilterInputStream", "InputStream"),
    ("BufferedInputStream", "FilterInputStream"),
    ("OutputStream", "Closeable Flushable"),
    ("ByteArrayOutputStream FileOutputStream FilterOutputStream", "OutputStream"),
    ("BufferedOutputStream", "FilterOutputStream"),
    ("PrintStream", "FilterOutputStream Appendable"),
    ("Exception Error", "Throwable"),
    ("AssertionError", "Error"),
    ("RuntimeException IOException InterruptedException ReflectiveOperationException", "Exception"),
    ("FileNotFoundException EOFException MalformedURLException", "IOException"),
    ("NumberFormatException", "IllegalArgumentException"),
    (
        "IllegalArgumentException IllegalStateException UnsupportedOperationException \
         NullPointerException ClassCastException IndexOutOfBoundsException UncheckedIOException",
        "RuntimeException",
    ),
];

/// The listed types that no library derives from.
const FINAL: [&str; 10] = [
    ARRAY,
    "String",
    "StringBuilder",
    "Class",
    "Optional",
    "URL",
    "URI",
    "Pattern",
    "Locale",
    "UUID",
];

static HIERARCHY: LazyLock<Hierarchy> = LazyLock::new(|| Hierarchy::new(SUPERTYPES));

fn is_primitive(name: &str) -> bool {
    PRIMITIVES.iter().any(|&(primitive, ..)| primitive == name)
}

fn is_final(name: &str) -> bool {
    FINAL.contains(&name) || PRIMITIVES.iter().any(|it| it.0 == name || it.1 == name)
}

pub(super) fn converts(from: Given, to: &str) -> Fit {
    let if_so = |holds, fit| if holds { fit } else { Fit::No };
    match from {
        Given::Library(from) => between(from, to),
        Given::Function if to == "Object" => Fit::Perhaps,
        Given::Function => {
            let is_listed = HIERARCHY.lists(to) && !is_interface_of_one(to);
            if_so(!is_final(to) && !is_listed, Fit::Perhaps)
        }
        Given::Null => if_so(!is_primitive(to), Fit::Widened),
        _ if to == "Object" => Fit::Widened,
        // An enum or a record has these without saying so.
        Given::Own => if_so(matches!(to, "Enum" | "Record" | "Annotation"), Fit::Perhaps),
        Given::Unknown => Fit::Perhaps,
    }
}

fn is_interface_of_one(name: &str) -> bool {
    matches!(name, "Runnable" | "Iterable" | "Closeable" | "AutoCloseable" | "UnaryOperator")
}

fn between(from: &str, to: &str) -> Fit {
    if let Some(&(primitive, boxed, wider)) =
        PRIMITIVES.iter().find(|it| it.0 == from || it.1 == from)
    {
        let is_boxed = from == boxed;
        return match (to == primitive || wider.contains(&to), HIERARCHY.derives(boxed, to)) {
            (false, false) => Fit::No,
            (stays_primitive, _) if stays_primitive == is_boxed => Fit::Converted,
            _ => Fit::Widened,
        };
    }
    // A library's field is known by its own name, and not by that of its type.
    let is_type = from.starts_with(char::is_uppercase) && from.contains(char::is_lowercase);
    let is_sequence = |name| {
        name == ARRAY
            || matches!(library::kind_of(name), Some(LibraryType::Of(Shape::List | Shape::Stream)))
    };
    let is_open = match from {
        SOME_SEQUENCE => is_sequence(to),
        _ if HIERARCHY.lists(from) => false,
        _ if from.ends_with("Exception") => {
            to.ends_with("Exception") || matches!(to, "Throwable" | "Serializable")
        }
        _ => !is_type || !is_final(to),
    };
    match is_open {
        _ if HIERARCHY.derives(from, to) => Fit::Widened,
        true if from.ends_with("Exception") && matches!(to, "Exception" | "Throwable") => {
            Fit::Widened
        }
        true => Fit::Perhaps,
        false => Fit::No,
    }
}

pub(super) fn container_name(shape: Shape) -> &'static str {
    match shape {
        Shape::List | Shape::Stream => SOME_SEQUENCE,
        Shape::Tuple => "Entry",
        _ => "",
    }
}

pub(super) fn result_name(function: &str) -> Option<&'static str> {
    Some(match function {
        "asList" | "toList" | "subList" | "emptyList" | "singletonList" | "unmodifiableList" => {
            "List"
        }
        "keySet" | "entrySet" | "emptySet" | "singleton" | "unmodifiableSet" => "Set",
        "emptyMap" | "singletonMap" | "unmodifiableMap" => "Map",
        "values" => "Collection",
        "iterator" => "Iterator",
        "listIterator" => "ListIterator",
        "stream" => "Stream",
        "toArray" | "getEnumConstants" => ARRAY,
        _ => return None,
    })
}

pub(super) fn promoted(left: &str, right: &str) -> &'static str {
    let position = |name| PRIMITIVES.iter().position(|it| it.0 == name || it.1 == name);
    /// The position of `int`, which anything narrower becomes.
    const INT: usize = 4;
    match position(left).zip(position(right)) {
        _ if left == "String" || right == "String" => "String",
        Some((left, right)) => PRIMITIVES[left.min(right).min(INT)].0,
        None => "",
    }
}
