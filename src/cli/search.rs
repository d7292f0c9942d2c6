//! `roundtable search`.

use std::io::Write;

use super::{Failure, Passed};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &mut impl Write) -> Result<Passed, Failure> {
    Err("the search is not built yet".into())
}
