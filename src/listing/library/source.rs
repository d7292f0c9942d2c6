//! Where a listing's text comes from. The command and the search worker have them all. The page has those of the core,
//! and fetches the others in one file when a stack first needs any. It takes only the very texts that it was built with.

use std::cell::Cell;

use super::ALL;

/// Why a stack cannot be composed until [`load`] has been called.
pub const ABSENT: &str = "it needs the library of algorithms, which is not loaded";

const IS_THE_PAGE: bool = cfg!(all(feature = "page", target_arch = "wasm32"));
/// What `scripts/finish-site.sh` puts after each text in the site's file.
const END_OF_TEXT: char = '\x0c';

thread_local! {
    /// The texts that have come, each after its checksum. `None` where all are built in.
    static FETCHED: Cell<Option<&'static [(u32, &'static str)]>> =
        const { Cell::new(if IS_THE_PAGE { Some(&[]) } else { None }) };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    built_in: &'static str,
    /// For a text that the page fetches.
    checksum: Option<u32>,
}

pub(super) const fn core(text: &'static str) -> Source {
    Source { built_in: text, checksum: None }
}

pub(super) const fn fetched(text: &'static str) -> Source {
    Source { built_in: if IS_THE_PAGE { "" } else { text }, checksum: Some(checksum(text)) }
}

impl Source {
    /// Empty while it has yet to come.
    pub fn text(self) -> &'static str {
        match self.checksum.zip(FETCHED.get()) {
            Some((wanted, texts)) => texts.iter().find(|it| it.0 == wanted).map_or("", |it| it.1),
            None => self.built_in,
        }
    }

    pub fn is_core(self) -> bool {
        self.checksum.is_none()
    }
}

pub fn is_loaded() -> bool {
    FETCHED.get().is_none_or(|texts| !texts.is_empty())
}

/// Takes the site's file. One that is cut off, of another release or no library at all changes nothing.
pub fn load(file: &str) {
    let checksums: Vec<u32> = file.split(END_OF_TEXT).map(checksum).collect();
    if !is_loaded() && ALL.iter().filter_map(|it| it.source.checksum).all(|wanted| checksums.contains(&wanted)) {
        let file: &'static str = file.to_owned().leak();
        FETCHED.set(Some(Vec::from_iter(checksums.into_iter().zip(file.split(END_OF_TEXT))).leak()));
    }
}

/// Leaves this thread with only the core, as a page is that has just opened.
pub fn unload() {
    FETCHED.set(Some(&[]));
}

/// Changes with the texts, so that an address which holds it is never answered by an older copy from a cache.
pub fn edition() -> u32 {
    ALL.iter().filter_map(|it| it.source.checksum).fold(0, u32::wrapping_add)
}

/// FNV-1a.
const fn checksum(text: &str) -> u32 {
    let (mut hash, mut rest) = (0x811c_9dc5_u32, text.as_bytes());
    while let [byte, others @ ..] = rest {
        (hash, rest) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), others);
    }
    hash
}
