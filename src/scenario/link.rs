//! Scenarios as the fragment of an address, such as `#step=4&z=…` or `#scenario=…&step=4`.
//!
//! `z` is the text, compressed as zlib and written in URL-safe base64. It comes last and carries a
//! checksum, so a link that was cut off is always noticed.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Error, limits};

const ESCAPED_IN_A_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'/');

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub text: String,
    /// Counted from 1. The last one if omitted.
    pub scene: Option<usize>,
    /// The last one if omitted.
    pub step: Option<usize>,
    /// Which of the scene's captions is up, counted from 1.
    pub caption: Option<usize>,
    pub present: bool,
    /// An algorithm to show beside this one, as `flooding` or `total-order/leader-driven`.
    pub compare: Option<String>,
}

impl Address {
    /// The part of the address from `#` on.
    pub fn fragment(&self) -> String {
        let numbers = [("scene", self.scene), ("step", self.step), ("caption", self.caption)];
        let mut parts: Vec<String> =
            numbers.iter().filter_map(|(key, number)| Some(format!("{key}={}", (*number)?))).collect();
        parts.extend(self.present.then(|| "present".into()));
        parts.extend(
            self.compare.as_ref().map(|name| format!("compare={}", utf8_percent_encode(name, ESCAPED_IN_A_NAME))),
        );
        parts.push(format!(
            "z={}",
            URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(self.text.as_bytes(), 6))
        ));
        format!("#{}", parts.join("&"))
    }

    /// Reads a whole address or just its fragment. One with no fragment at all is `None`.
    pub fn parse(address: &str) -> Result<Option<Self>, Error> {
        let fragment = address.split_once('#').map_or("", |(_, fragment)| fragment).trim();
        if fragment.is_empty() {
            return Ok(None);
        }
        // Percent-encoding at most triples a text.
        if fragment.len() > 3 * limits::TEXT_BYTES + 200 {
            return Err(Error::too_long());
        }
        let (mut link, mut text) = (Self::default(), None);
        for (key, value) in fragment.split('&').map(|part| part.split_once('=').unwrap_or((part, ""))) {
            let number = || {
                value
                    .parse()
                    .map(Some)
                    .map_err(|_| Error::whole(format!("the link's `{key}` is not a number; it may have been cut off")))
            };
            match key {
                "scenario" | "z" => text = Some((key, value)),
                "scene" => link.scene = number()?,
                "step" => link.step = number()?,
                "caption" => link.caption = number()?,
                "present" => link.present = true,
                "compare" => link.compare = Some(percent_decode_str(value).decode_utf8_lossy().into()),
                // Mail and chat programs add parameters of their own.
                _ => {}
            }
        }
        // Only the last text is decoded: a short link can hold thousands that each unpack to the limit.
        let (key, value) = text.ok_or_else(cut_off)?;
        link.text = if key == "z" { unpack(value) } else { unescape(value) }?;
        Ok(Some(link))
    }
}

fn cut_off() -> Error {
    Error::whole("the link is cut off or damaged; ask for the whole of it, or for the scenario as a file")
}

fn unescape(value: &str) -> Result<String, Error> {
    if value.bytes().rev().take(2).any(|byte| byte == b'%') {
        return Err(cut_off());
    }
    // Every scenario holds a space. If this one seems not to, a form encoder has written `+` for it.
    let value = if value.contains("%20") || value.contains(' ') { value.into() } else { value.replace('+', " ") };
    percent_decode_str(&value).decode_utf8().map(String::from).map_err(|_| cut_off())
}

fn unpack(value: &str) -> Result<String, Error> {
    // Prose puts punctuation right after a link, and none of these can be part of one.
    let packed = URL_SAFE_NO_PAD.decode(value.trim_end_matches(['.', ',', ')', '>', '='])).map_err(|_| cut_off())?;
    match decompress_to_vec_zlib_with_limit(&packed, limits::TEXT_BYTES + 1) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| cut_off()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            Err(Error::whole("the link unpacks past the limit of 1 MiB of text"))
        }
        Err(_) => Err(cut_off()),
    }
}
