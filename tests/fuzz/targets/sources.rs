#![no_main]

libfuzzer_sys::fuzz_target!(
    init: almanac_lang::fuzzing::sow(),
    |input: &[u8]| almanac_lang::fuzzing::sources(input)
);
