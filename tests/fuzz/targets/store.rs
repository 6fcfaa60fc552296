#![no_main]

libfuzzer_sys::fuzz_target!(
    // SAFETY: libFuzzer has started no thread yet.
    init: unsafe { almanac::fuzzing::isolate() },
    |input: &[u8]| almanac::fuzzing::store(input)
);
