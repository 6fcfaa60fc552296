// The signatures of the standard library through which the repository's types can be followed.
//
// One declaration stands for all the names between its backticks. Types are known by Java's names.
// `[]` is an array, and `[?]` is any collection, sequence, iterator or array. A function that takes
// `vararg _: Any` has more parameters than matter here.

typealias Any = Object
typealias Boolean = boolean
typealias Byte = byte
typealias Char = char
typealias Short = short
typealias Int = int
typealias Long = long
typealias Float = float
typealias Double = double
typealias Array<T> = `[]`<T>
typealias BooleanArray = `[]`<boolean>
typealias ByteArray = `[]`<byte>
typealias CharArray = `[]`<char>
typealias ShortArray = `[]`<short>
typealias IntArray = `[]`<int>
typealias LongArray = `[]`<long>
typealias FloatArray = `[]`<float>
typealias DoubleArray = `[]`<double>
typealias IntRange = Iterable<int>
typealias MutableIterable<T> = Iterable<T>
typealias MutableIterator<T> = Iterator<T>
typealias MutableCollection<T> = Collection<T>
typealias `MutableList AbstractMutableList`<T> = List<T>
typealias `MutableSet AbstractMutableSet`<T> = Set<T>
typealias `MutableMap AbstractMutableMap`<K, V> = Map<K, V>
typealias Sequence<T> = Stream<T>
typealias Pair<A, B> = Entry<A, B>
typealias Triple<A, B, C> = Entry<A, B, C>
typealias `ReadOnlyProperty ReadWriteProperty`<O, T> = Entry<O, T>

// Any value

fun <T, R> T.`let use`(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.`also takeIf takeUnless`(block: (T) -> Unit): T
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> `run runBlocking runTest coroutineScope supervisorScope`(vararg _: Any, block: () -> R): R
fun <R> `synchronized withContext withTimeout withTimeoutOrNull`(lock: Any, block: () -> R): R
fun <R> Lock.withLock(action: () -> R): R
fun <A, B> A.to(that: B): Pair<A, B>
fun <A, B> Pair(first: A, second: B): Pair<A, B>
fun <A, B, C> Triple(first: A, second: B, third: C): Triple<A, B, C>
fun <T> `requireNotNull checkNotNull assertNotNull`(value: T, vararg _: Any, message: () -> Any = 0): T
fun <T> `minOf maxOf`(a: T, vararg _: Any): T
fun <T> T.`coerceIn coerceAtLeast coerceAtMost`(vararg _: Any): T
fun `error TODO fail exitProcess`(vararg _: Any): Nothing
fun `require check assert`(value: Boolean, message: () -> Any = 0): Unit
fun repeat(times: Int, action: (Int) -> Unit): Unit
fun <T> `assertFailsWith assertThrows shouldThrow`(vararg _: Any, block: () -> Unit): T
fun <T> `assertIs enumValueOf mock mockk`(vararg _: Any): T
fun <T> `enumValues emptyArray arrayOfNulls`(vararg _: Any): Array<T>
fun <T> typeOf(): KType
val <T> T.javaClass: Class<T>
val <T> KClass<T>.`java javaObjectType javaPrimitiveType`: Class<T>
val <T> Class<T>.kotlin: KClass<T>
val <T> KClass<T>.`simpleName qualifiedName`: String
val <T> Class<T>.`name simpleName canonicalName`: String
val Throwable.message: String
val Throwable.cause: Throwable

// What holds one value

fun <T> lazy(vararg _: Any, initializer: () -> T): Lazy<T>
fun <T> `async runCatching`(vararg _: Any, block: () -> T): Lazy<T>
fun <T> Lazy<T>.`getValue await getOrThrow getOrNull getOrDefault`(vararg _: Any): T
fun <T> Lazy<T>.onSuccess(action: (T) -> Unit): Lazy<T>
fun <T> Lazy<T>.onFailure(action: (Throwable) -> Unit): Lazy<T>
fun <T> Lazy<T>.getOrElse(onFailure: (Throwable) -> T): T
val <T> Lazy<T>.value: T
typealias `Result Deferred`<T> = Lazy<T>

// Pairs

val <A, B> Entry<A, B>.`first key`: A
val <A, B> Entry<A, B>.`second value`: B
val <A, B, C> Entry<A, B, C>.third: C
fun <A, B> Entry<A, B>.component1(): A
fun <A, B> Entry<A, B>.component2(): B
fun <A, B, C> Entry<A, B, C>.component3(): C

// Collections

fun <T> `listOf listOfNotNull mutableListOf arrayListOf emptyList`(vararg elements: T): List<T>
fun <T> `setOf setOfNotNull mutableSetOf hashSetOf linkedSetOf sortedSetOf emptySet`(vararg elements: T): Set<T>
fun <T> `sequenceOf emptySequence flowOf`(vararg elements: T): Sequence<T>
fun <T> arrayOf(vararg elements: T): Array<T>
fun byteArrayOf(vararg _: Any): ByteArray
fun charArrayOf(vararg _: Any): CharArray
fun intArrayOf(vararg _: Any): IntArray
fun longArrayOf(vararg _: Any): LongArray
fun <T> `List MutableList`(size: Int, init: (Int) -> T): List<T>
fun <T> Array(size: Int, init: (Int) -> T): Array<T>
fun <T> buildList(vararg _: Any, action: List<T>.() -> Unit): List<T>
fun <T> buildSet(vararg _: Any, action: Set<T>.() -> Unit): Set<T>
fun <T> generateSequence(seed: T, next: (T) -> T): Sequence<T>
typealias `Flow StateFlow SharedFlow MutableStateFlow MutableSharedFlow`<T> = Stream<T>

val <T> `[?]`<T>.`size lastIndex`: Int
val <T> `[?]`<T>.indices: IntRange
val <T> Stream<T>.value: T
fun <T> `[?]`<T>.`get elementAt elementAtOrNull getOrNull removeAt`(index: Int): T
fun <T> `[?]`<T>.`component1 component2 component3 component4 component5 next random`(): T
fun <T> `[?]`<T>.`removeFirst removeLast removeFirstOrNull removeLastOrNull min max minOrNull maxOrNull`(): T
fun <T> `[?]`<T>.`first firstOrNull last lastOrNull single singleOrNull find findLast`(predicate: (T) -> Boolean = 0): T
fun <T> `[?]`<T>.`minBy maxBy minByOrNull maxByOrNull`(selector: (T) -> Any): T
fun <T> `[?]`<T>.`getOrElse elementAtOrElse`(index: Int, default: (Int) -> T): T
fun <T> `[?]`<T>.`reduce reduceOrNull reduceRight`(operation: (T, T) -> T): T
fun <T, R> `[?]`<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> `[?]`<T>.foldRight(initial: R, operation: (T, R) -> R): R
fun <T, R> `[?]`<T>.foldIndexed(initial: R, operation: (Int, R, T) -> R): R
fun <T, R> `[?]`<T>.`sumOf minOf maxOf minOfOrNull maxOfOrNull firstNotNullOf firstNotNullOfOrNull`(selector: (T) -> R): R
fun <T> `[?]`<T>.`any all none removeAll retainAll removeIf`(predicate: (T) -> Boolean = 0): Boolean
fun <T> `[?]`<T>.`isEmpty isNotEmpty isNullOrEmpty hasNext`(): Boolean
fun <T> `[?]`<T>.`add addAll remove contains containsAll`(element: Any): Boolean
fun <T> `[?]`<T>.`count indexOfFirst indexOfLast`(predicate: (T) -> Boolean = 0): Int
fun <T> `[?]`<T>.`indexOf lastIndexOf`(element: Any): Int
fun <T> `[?]`<T>.`forEach collect collectLatest sortBy sortByDescending`(action: (T) -> Unit): Unit
fun <T> `[?]`<T>.forEachIndexed(action: (Int, T) -> Unit): Unit
fun <T> `[?]`<T>.joinToString(separator: Any = 0, prefix: Any = 0, postfix: Any = 0, limit: Any = 0, truncated: Any = 0, transform: (T) -> Any = 0): String
fun <T, A> `[?]`<T>.joinTo(buffer: A, separator: Any = 0, prefix: Any = 0, postfix: Any = 0, limit: Any = 0, truncated: Any = 0, transform: (T) -> Any = 0): A
fun <T> `[?]`<T>.`toList toMutableList asList sorted sortedDescending reversed asReversed distinct shuffled filterNotNull orEmpty`(): List<T>
fun <T> `[?]`<T>.`toSet toMutableSet toHashSet toSortedSet`(): Set<T>
fun <T> `[?]`<T>.`asSequence asFlow`(): Sequence<T>
fun <T> `[?]`<T>.asIterable(): Iterable<T>
fun <T> `[?]`<T>.`iterator listIterator`(): Iterator<T>
fun <T> `[?]`<T>.`toTypedArray copyOf copyOfRange sliceArray`(vararg _: Any): Array<T>
fun <T> `[?]`<T>.`take takeLast drop dropLast slice subList sortedWith minus plus`(vararg _: Any): List<T>
fun <T> Set<T>.`minus plus`(other: Any): Set<T>
fun <T> Array<T>.plus(other: Any): Array<T>
fun <T> `[?]`<T>.`union intersect subtract`(other: Any): Set<T>
fun <T> `[?]`<T>.`filter filterNot takeWhile takeLastWhile dropWhile dropLastWhile sortedBy sortedByDescending distinctBy onEach`(predicate: (T) -> Any): List<T>
fun <T> `[?]`<T>.`filterIndexed onEachIndexed`(predicate: (Int, T) -> Any): List<T>
fun <T> `[?]`<T>.ifEmpty(default: () -> Any): List<T>
fun <R, T> `[?]`<T>.filterIsInstance(): List<R>
fun <T, R> `[?]`<T>.`map mapNotNull`(transform: (T) -> R): List<R>
fun <T, R> `[?]`<T>.`mapIndexed mapIndexedNotNull`(transform: (Int, T) -> R): List<R>
fun <T, R> `[?]`<T>.flatMap(transform: (T) -> `[?]`<R>): List<R>
fun <T> `[?]`<`[?]`<T>>.flatten(): List<T>
fun <T, C> `[?]`<T>.`toCollection mapTo mapNotNullTo flatMapTo filterTo filterNotTo associateTo associateByTo`(destination: C, transform: (T) -> Any = 0): C
fun <T> `[?]`<T>.`chunked windowed`(vararg _: Any): List<List<T>>
fun <T> `[?]`<T>.partition(predicate: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> `[?]`<T>.withIndex(): List<Pair<Int, T>>
fun <T> `[?]`<T>.zipWithNext(): List<Pair<T, T>>
fun <T, R> `[?]`<T>.zip(other: `[?]`<R>): List<Pair<T, R>>
fun <T, R, V> `[?]`<T>.zip(other: `[?]`<R>, transform: (T, R) -> V): List<V>
fun <T, K> `[?]`<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T, K> `[?]`<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, K, V> `[?]`<T>.associateBy(key: (T) -> K, value: (T) -> V): Map<K, V>
fun <T, V> `[?]`<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> `[?]`<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
fun <K, V> `[?]`<Pair<K, V>>.toMap(): Map<K, V>

// A sequence stays one.

fun <T> Stream<T>.`filter filterNot takeWhile dropWhile sortedBy distinctBy onEach`(predicate: (T) -> Any): Stream<T>
fun <T> Stream<T>.`take drop distinct sorted filterNotNull plus flowOn distinctUntilChanged`(vararg _: Any): Stream<T>
fun <T, R> Stream<T>.`map mapNotNull mapLatest`(transform: (T) -> R): Stream<R>
fun <T, R> Stream<T>.`flatMap flatMapLatest`(transform: (T) -> `[?]`<R>): Stream<R>

// Maps

fun <K, V> `mapOf mutableMapOf hashMapOf linkedMapOf sortedMapOf emptyMap`(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> buildMap(vararg _: Any, action: Map<K, V>.() -> Unit): Map<K, V>
val <K, V> Map<K, V>.size: Int
val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.values: Collection<V>
val <K, V> Map<K, V>.entries: Set<Entry<K, V>>
fun <K, V> Map<K, V>.`get getValue getOrDefault put remove`(vararg _: Any): V
fun <K, V> Map<K, V>.`getOrPut getOrElse`(key: Any, default: () -> V): V
fun <K, V> Map<K, V>.`toMap toMutableMap toSortedMap orEmpty plus minus`(vararg _: Any): Map<K, V>
fun <K, V> Map<K, V>.`toList asSequence asIterable`(): List<Entry<K, V>>
fun <K, V> Map<K, V>.`any all none isEmpty isNotEmpty`(predicate: (Entry<K, V>) -> Boolean = 0): Boolean
fun <K, V> Map<K, V>.`filter filterNot forEach onEach`(action: (Entry<K, V>) -> Any): Map<K, V>
fun <K, V> Map<K, V>.filterKeys(predicate: (K) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterValues(predicate: (V) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.`map mapNotNull`(transform: (Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.flatMap(transform: (Entry<K, V>) -> `[?]`<R>): List<R>
fun <K, V, R> Map<K, V>.mapKeys(transform: (Entry<K, V>) -> R): Map<R, V>
fun <K, V, R> Map<K, V>.mapValues(transform: (Entry<K, V>) -> R): Map<K, R>

// Text

fun buildString(vararg _: Any, action: StringBuilder.() -> Unit): String
fun Appendable.`append appendLine insert`(vararg _: Any): StringBuilder
val CharSequence.`length lastIndex`: Int
val CharSequence.indices: IntRange
fun CharSequence.`get first last single firstOrNull lastOrNull getOrNull`(vararg _: Any): Char
fun CharSequence.`trim trimStart trimEnd trimIndent trimMargin prependIndent padStart padEnd lowercase uppercase capitalize decapitalize orEmpty reversed`(vararg _: Any): String
fun CharSequence.`substring substringBefore substringAfter substringBeforeLast substringAfterLast removePrefix removeSuffix removeSurrounding`(vararg _: Any): String
fun CharSequence.`replace replaceFirst repeat format take takeLast drop dropLast ifEmpty ifBlank`(vararg _: Any): String
fun CharSequence.`filter filterNot takeWhile takeLastWhile dropWhile dropLastWhile replaceFirstChar forEach`(action: (Char) -> Any): String
fun CharSequence.`isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty isNullOrBlank startsWith endsWith contains matches toBoolean`(vararg _: Any): Boolean
fun CharSequence.`any all none`(predicate: (Char) -> Boolean): Boolean
fun CharSequence.`indexOf lastIndexOf indexOfAny toInt toIntOrNull`(vararg _: Any): Int
fun CharSequence.`toLong toLongOrNull`(vararg _: Any): Long
fun CharSequence.`split lines chunked`(vararg _: Any): List<String>
fun CharSequence.`splitToSequence lineSequence`(vararg _: Any): Sequence<String>
fun CharSequence.`toByteArray encodeToByteArray`(vararg _: Any): ByteArray
fun CharSequence.toCharArray(): CharArray
fun CharSequence.toRegex(vararg _: Any): Regex
fun <R> CharSequence.map(transform: (Char) -> R): List<R>
fun ByteArray.decodeToString(vararg _: Any): String
fun File.readText(vararg _: Any): String
fun File.readBytes(): ByteArray
fun File.readLines(): List<String>

// Numbers

fun <T> T.toString(vararg _: Any): String
fun Number.toByte(): Byte
fun Number.toShort(): Short
fun Number.toInt(): Int
fun Number.toLong(): Long
fun Number.toFloat(): Float
fun Number.toDouble(): Double
fun Number.toChar(): Char
val Char.code: Int
val Byte.`MAX_VALUE MIN_VALUE`: Byte
val Short.`MAX_VALUE MIN_VALUE`: Short
val Int.`MAX_VALUE MIN_VALUE`: Int
val Long.`MAX_VALUE MIN_VALUE`: Long
val Float.`MAX_VALUE MIN_VALUE NaN POSITIVE_INFINITY NEGATIVE_INFINITY`: Float
val Double.`MAX_VALUE MIN_VALUE NaN POSITIVE_INFINITY NEGATIVE_INFINITY`: Double
fun Int.`and or xor shl shr ushr inv`(other: Int = 0): Int
fun Long.`and or xor shl shr ushr inv`(other: Long = 0): Long
fun <T : Number> T.`until downTo`(to: Any): Iterable<T>
fun <T> Iterable<T>.step(step: Any): Iterable<T>
