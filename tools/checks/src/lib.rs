//! What must hold for any input to each of our readers.
//!
//! Every module has `seeds`, which are good inputs, and `check`, which panics on a fault and says
//! whether the input was accepted. The fuzzer and this crate's tests both vary the seeds.

pub mod explorer;
pub mod positions;
pub mod protocol;
pub mod records;
pub mod tables;

use merels_engine::printable;

fn bytes(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

#[track_caller]
fn assert_harmless(text: impl ToString) {
    let text = text.to_string();
    assert_eq!(printable(&text), text, "users' text has reached the output as it was");
}
