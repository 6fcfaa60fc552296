//! The names that each language gives without an import. A definition of one can be removed with
//! its uses left as they are.

use crate::word_set::WordSet;

pub static PYTHON: WordSet = WordSet::new(
    "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod \
     compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset \
     getattr globals hasattr hash help hex id input int isinstance issubclass iter len list locals \
     map max memoryview min next object oct open ord pow print property range repr reversed round \
     set setattr slice sorted staticmethod str sum super tuple type vars zip BaseExceptionGroup \
     BlockingIOError BrokenPipeError ConnectionError ConnectionRefusedError ConnectionResetError \
     EncodingWarning ExceptionGroup FileExistsError FileNotFoundError InterruptedError \
     IsADirectoryError ModuleNotFoundError NotADirectoryError NotImplementedError PermissionError \
     RecursionError ResourceWarning StopAsyncIteration TimeoutError",
);

pub static GO: WordSet = WordSet::new(
    "any append cap clear close comparable complex copy delete error imag len make max min new \
     panic print println real recover",
);

pub static RUST: WordSet = WordSet::new(
    "AsMut AsRef Box Clone Copy Default Drop Eq Err Extend Fn FnMut FnOnce From FromIterator \
     Future Into IntoFuture IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result \
     Send Sized Some String Sync ToOwned ToString TryFrom TryInto Vec align_of align_of_val drop \
     size_of size_of_val assert assert_eq assert_ne dbg eprint eprintln format matches panic print \
     println todo unimplemented unreachable vec write writeln",
);

pub static JAVASCRIPT: WordSet = WordSet::new(
    "AbortController AbortSignal AggregateError Array ArrayBuffer Awaited BigInt Blob BodyInit \
     Buffer BufferSource Cache Capitalize ClipboardItem CloseEvent Comment CryptoKey CustomEvent \
     DOMException Date Document Element Error Event EventListener EventSource EventTarget Exclude \
     Extract File FormData Function Headers HeadersInit Image InstanceType Intl Iterator JSON \
     JsonWebKey Location Lowercase Map Math MessageChannel MessageEvent NoInfer Node NonNullable \
     Notification Object Omit Parameters Partial Path2D Pick Promise PromiseLike Proxy Range \
     ReadableStream Readonly Record Reflect RegExp Request RequestInfo RequestInit Required \
     ResizeObserver Response ResponseInit ReturnType Selection Set Storage String Symbol Text \
     TextDecoder TextEncoder TransformStream URL URLPattern URLSearchParams Uint8Array Uppercase \
     WeakMap WeakRef WeakSet WebSocket Window Worker WritableStream __dirname __filename afterAll \
     afterEach atob beforeAll beforeEach btoa caches cancelAnimationFrame clearInterval \
     clearTimeout console crypto describe document escape expect fetch global globalThis isFinite \
     isNaN it jest localStorage location navigator parseFloat parseInt performance process \
     queueMicrotask requestAnimationFrame requestIdleCallback require self setImmediate \
     setInterval setTimeout structuredClone test unescape vi window",
);

pub static JAVA: WordSet = WordSet::new(
    "Appendable Boolean Byte Character Class Comparable Double Enum Error Exception Float Integer \
     Iterable Long Math Module Number Object Package Process Readable Record Runnable Runtime Short \
     String System Thread Throwable Void clone equals finalize hashCode toString",
);
