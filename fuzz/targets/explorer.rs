#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    merels_checks::explorer::check(input);
});
